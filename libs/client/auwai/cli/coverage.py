"""`coverage`."""

import click

from auwai import coverage as measuring
from auwai.cli.checkout import chunk_rows, chunk_table
from auwai.cli.command import TEXT, Command, FiniteRange, workspace
from auwai.cli.output import note, show
from auwai.cli.wording import count
from auwai.facts.building import files_without_facts
from auwai.indexing.indexer import skipped_files
from auwai.ledger import outbox


@click.command(cls=Command)
@click.option("--remote", is_flag=True, help="The team's coverage of this checkout's snapshot.")
@click.option("--unread", is_flag=True, help="Also list the chunks that were not read whole.")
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
    remote: bool, unread: bool, ref: str | None, whole: bool, fail_under: float | None
) -> None:
    """Show how much of the checkout has been read.

    \b
    Example:
      auwai coverage --remote --diff origin/main --fail-under 0.9
    """
    if whole and fail_under is None:
        raise click.UsageError("--whole goes with --fail-under")
    with workspace() as work:
        if remote:
            from auwai.sync.exchange import fresh_team_marks

            marks = fresh_team_marks(work)
        else:
            marks = measuring.own_marks(work.ledger)
        with work.ledger.reading():
            base = changed = None
            if ref is not None:
                from auwai.changes import changes_since

                base, changed = changes_since(work.root, work.ledger, ref)
            snapshot, (counts, left) = work.snapshot, measuring.measure(work.ledger, marks, changed)
            skipped = len(skipped_files(work.ledger))
        if remote and (pending := outbox.pending(work.ledger)):
            note(f"The team has yet to hear of {count(pending, 'event')} here: auwai sync")
        if not remote and counts.covered_chunks < counts.read_chunks and files_without_facts(work):
            note("Some chunks were read but have no fact yet: auwai facts build")
    summary = (
        f"{'Team coverage' if remote else 'Coverage'} {_ratio(counts.semantic_coverage)}: "
        f"of {count(counts.total_chunks, 'chunk')}{f' changed since {ref}' if base else ''}, "
        f"{counts.covered_chunks:,} covered, "
        f"{counts.read_chunks:,} read, {counts.complete_chunks:,} read whole."
    )
    if skipped:
        summary += f" It leaves out {count(skipped, 'skipped file')}; see `auwai index`."
    listed: dict[str, object] = {"skipped_files": skipped, **({"unread": left} if unread else {})}
    listed |= {"merge_base": base} if base else {}
    show(
        {"snapshot": snapshot, **counts._asdict(), **listed},
        [*chunk_rows(left * unread), summary],
        chunk_table(left * unread, summary),
    )
    passing = counts.complete_chunks if whole else counts.covered_chunks
    if fail_under and counts.total_chunks and passing / counts.total_chunks < fail_under:
        hint = "" if unread else "; --unread lists what is left to read"
        note(f"auwai: coverage{' by whole chunks' * whole} is under {fail_under}{hint}")
        raise click.exceptions.Exit(1)


def _ratio(value: float) -> float:
    """Only full coverage may show as 1.0."""
    return value if value == 1 else min(round(value, 4), 0.9999)
