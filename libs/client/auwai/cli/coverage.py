"""`coverage`."""

import click

from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    TEXT,
    Command,
    FiniteRange,
    limit_option,
    wording,
)
from auwai.cli.output import note, show, without_unset
from auwai.text.coverage import coverage_view


@click.command(cls=Command)
@click.argument("path", type=PATH, required=False)
@click.option("--remote", is_flag=True, help="The team's coverage of this checkout's snapshot.")
@click.option("--unread", is_flag=True, help="Also list the chunks that were not read whole.")
@limit_option("With --unread, the most chunks to list.")
@click.option(
    "--diff",
    "ref",
    type=TEXT,
    metavar="REF",
    help="Only the chunks with lines that have changed since HEAD left REF, committed or not.",
)
@click.option("--whole", is_flag=True, help="With --fail-under, count only chunks read whole.")
@click.option(
    "--fail-under",
    type=FiniteRange(0, 1),
    metavar="RATIO",
    help="Exit 1 if semantic coverage is lower.",
)
def coverage(
    path: str | None,
    remote: bool,
    unread: bool,
    limit: int | None,
    ref: str | None,
    whole: bool,
    fail_under: float | None,
) -> None:
    """Show how much of the checkout, or of a file or folder, has been read.

    \b
    Example:
      auwai coverage --remote --diff origin/main --fail-under 0.9
    """
    if whole and fail_under is None:
        raise click.UsageError("--whole goes with --fail-under")
    counts = repo().coverage(path, remote=remote, unread=unread, limit=limit, diff=ref)
    view = coverage_view(counts, wording(), of_team=remote, ref=ref)
    show(without_unset(counts, "unread", "merge_base"), view)
    passing = counts.complete_chunks if whole else counts.covered_chunks
    if fail_under and counts.total_chunks and passing / counts.total_chunks < fail_under:
        hint = "" if unread else "; --unread lists what is left to read"
        note(f"auwai: coverage{' by whole chunks' * whole} is under {fail_under}{hint}")
        raise click.exceptions.Exit(1)
