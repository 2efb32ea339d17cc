"""`sync`."""

import click

from auwai.cli.frontend import repo
from auwai.cli.options import (
    Command,
)
from auwai.cli.output import show, without_unset
from auwai.text.team import sync_view


@click.command(cls=Command)
@click.option("--status", is_flag=True, help="Send nothing; show what waits or was set aside.")
@click.option("--pull", is_flag=True, help="Then fetch the team's facts, findings and coverage.")
@click.option("--resend", is_flag=True, help="Send the whole ledger again, rejected events too.")
def sync(status: bool, pull: bool, resend: bool) -> None:
    """Send the outbox to the team's service.

    \b
    Example:
      auwai sync --pull
    """
    if status and (pull or resend):
        raise click.UsageError("--status goes with neither --pull nor --resend")
    report = repo().sync_status() if status else repo().sync(pull=pull, resend=resend)
    show(without_unset(report, "refusal"), sync_view(report, has_run=not status))
