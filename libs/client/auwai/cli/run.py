"""`fullread run`."""

from collections.abc import Callable
from typing import Any, BinaryIO

import click

from auwai import arguments
from auwai.cli.files import text_of
from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Command,
    number_option,
    wording,
)
from auwai.cli.output import show
from auwai.errors import BadInput
from auwai.text.fullread import estimate_view, run_view

remote_option = click.option("--remote", is_flag=True, help="The team's jobs, not this ledger's.")


def plan_option(meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--plan", type=TEXT, metavar="ID", help=meaning)


@click.command(cls=Command)
@remote_option
@click.option(
    "--exec",
    "command",
    metavar="CMD",
    required=True,
    help="A shell command, run in the checkout's root once for each segment.",
)
@number_option(arguments.RUN_WORKERS, "How many commands run at once.")
@click.option("--prompt", type=TEXT, help="What precedes each segment. [default: summarise it]")
@click.option("--prompt-file", type=click.File("rb"), help="Take the prompt from a file.")
@number_option(arguments.RUN_TIMEOUT, "For each segment. 0 means none.", metavar="SECONDS")
@plan_option("The plan to read. [default: the latest]")
@click.option("--worker", type=TEXT, metavar="NAME", help="Workers are NAME-1, NAME-2 and so on.")
@number_option(arguments.RUN_LEASE_SECONDS, "How long a job stays taken if this run is killed.")
@number_option(
    arguments.RUN_OUTAGE_SECONDS, "How long to keep trying a service that has stopped answering."
)
@number_option(
    arguments.RUN_MAX_FAILURES, "Stop once the command has failed on this many segments in a row."
)
@click.option("--retry-failed", is_flag=True, help="First queue the plan's failed jobs again.")
@number_option(arguments.RUN_LIMIT, "Take only this many segments.", metavar="N", default=None)
@click.option("--dry-run", is_flag=True, help="Show the estimate, and run nothing.")
def run(command: str, prompt_file: BinaryIO | None, dry_run: bool, **options: Any) -> None:
    """Pipe each segment of a plan to a command, and keep its output as the summary.

    Exits 1 unless the whole plan is done. Run it again to go on where it stopped.

    \b
    Example:
      auwai fullread run --remote --exec 'claude -p' --workers 4
    """
    if prompt_file:
        if options["prompt"] is not None:
            raise BadInput("give either --prompt or --prompt-file")
        options["prompt"] = text_of("the prompt", prompt_file.read())
    if dry_run:
        bearing = "remote", "plan", "prompt", "retry_failed", "limit"
        outlook = repo().fullread.estimate(**{name: options[name] for name in bearing})
        show(outlook, estimate_view(outlook))
        return
    report = repo().fullread.run(command, **options)
    show(report, run_view(report, wording()))
    raise click.exceptions.Exit(not report.ok)
