"""`report`."""

import click

from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Command,
)
from auwai.cli.output import show
from auwai.cli.review import by_option
from auwai.reports import FORMATS


@click.command(cls=Command)
@click.option(
    "--format",
    "name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="markdown",
    show_default=True,
    help="What to print.",
)
@click.option(
    "--diff",
    "ref",
    type=TEXT,
    metavar="REF",
    help="Only the chunks that have changed since HEAD left REF, the findings in their files, "
    "and the review.",
)
@click.option(
    "--remote", is_flag=True, help="Pull the team's coverage and findings, and use those."
)
@by_option
def report(name: str, ref: str | None, remote: bool, by: str | None) -> None:
    """Print findings and read coverage for other tools.

    \b
    Example:
      auwai report --format markdown --diff origin/main
    """
    made = repo().report(name, diff=ref, remote=remote, by=by)
    show(made, [made.content.removesuffix("\n")] if made.content else [])
