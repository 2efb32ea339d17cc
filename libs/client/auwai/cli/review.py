"""`review`."""

import click

from auwai.cli.frontend import repo
from auwai.cli.options import TEXT, Command, wording
from auwai.cli.output import show, without_unset
from auwai.cli.read import max_bytes_option

by_option = click.option(
    "--by",
    type=TEXT,
    metavar="NAME",
    help="The reviewer: an author or a principal, or only the latter as principal:NAME. "
    "[default: this session]",
)


@click.command(cls=Command)
@click.argument("base", type=TEXT)
@by_option
@click.option("--remote", is_flag=True, help="Also count the reads that the service has.")
@click.option(
    "--require",
    type=TEXT,
    multiple=True,
    metavar="REASONS",
    help="Which of changed, caller and test must be read, with commas between. [default: all]",
)
@click.option("--read", is_flag=True, help="Print a page of the unread items, and record the read.")
@max_bytes_option
def review(
    base: str, by: str | None, remote: bool, require: tuple[str, ...], read: bool, max_bytes: int
) -> None:
    """List what a reviewer must read of the change since BASE, and exit 1 until it is read.

    \b
    Example:
      auwai review main --read
    """
    from auwai.text.review import review_view

    found = repo().review(
        base, by=by, remote=remote, require=require or None, read=read, max_bytes=max_bytes
    )
    if not read:  # a page is printed by the frontend, before it is credited
        show(without_unset(found, "page"), review_view(found, wording(), base, remote=remote))
    if not found.ok:
        raise click.exceptions.Exit(1)
