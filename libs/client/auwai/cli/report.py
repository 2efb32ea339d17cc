"""`report`."""

from typing import get_args

import click

from auwai.cli.command import TEXT, Command, workspace
from auwai.cli.output import show
from auwai.reports import FORMATS
from auwai.reports.gathering import gather
from auwai_protocol.terms import ChangeKind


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
    help="Only the chunks that have changed since HEAD left REF, and the findings in their files.",
)
@click.option(
    "--remote", is_flag=True, help="Pull the team's coverage and findings, and use those."
)
def report(name: str, ref: str | None, remote: bool) -> None:
    """Print findings and read coverage for other tools.

    \b
    Example:
      auwai report --format markdown --diff origin/main
    """
    with workspace() as work:
        if remote:
            from auwai.sync.pulling import pull
            from auwai.sync.service import Service

            pull(work.ledger, Service(work), get_args(ChangeKind))
        content = FORMATS[name](gather(work, ref, of_team=remote))
    show({"format": name, "content": content}, [content.removesuffix("\n")] if content else [])
