"""`fullread plan`, `claim`, `read`, `done` and `status`."""

from collections.abc import Callable
from typing import Any

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Group,
    given,
    number_option,
    wording,
)
from auwai.cli.output import note, show, without_unset
from auwai.cli.read import max_bytes_option
from auwai.cli.run import plan_option, remote_option, run
from auwai.text.fullread import claimed_view, end_of_segment, job_view, plan_view, status_view


def _lease_options(command: Callable[..., None]) -> Callable[..., None]:
    job = click.option(
        "--job", type=TEXT, metavar="ID", required=True, help="The job that was claimed."
    )
    worker = click.option("--worker", type=TEXT, help="Whose lease, if several here have had it.")
    return remote_option(job(worker(command)))


@click.group(cls=Group)
def fullread() -> None:
    """Read a whole repository between many agents.

    \b
    Example:
      auwai fullread plan && auwai fullread claim --worker w1
    """


@fullread.command()
@number_option(arguments.CONTEXT_WINDOW, "In tokens. A segment takes half of it.")
@click.option("--pack", type=TEXT, default="all", show_default=True, help="Which files to plan.")
@click.option(
    "--unread", is_flag=True, help="Leave out what is read whole; with --share, by anyone."
)
@click.option("--share", is_flag=True, help="Publish the plan, with the whole outbox.")
@click.option("--jobs", is_flag=True, help="In team mode, share it and create a job per segment.")
@click.option("--cancel-older", is_flag=True, help="With --jobs, cancel other plans' queued jobs.")
def plan(**options: Any) -> None:
    """Cut the checkout into segments that each fit a context window.

    \b
    Example:
      auwai fullread plan --pack source --share --jobs
    """
    made = repo().fullread.plan(**options)
    show(without_unset(made, "jobs", "older_queued_jobs"), plan_view(made, wording()))


@fullread.command()
@remote_option
@click.option("--worker", type=TEXT, metavar="NAME", required=True, help="Who holds the lease.")
@number_option(
    arguments.LEASE_SECONDS, "How long the job is yours after the claim, and after each page."
)
@plan_option("Only this plan's jobs.")
def claim(**options: Any) -> None:
    """Lease a segment that this checkout can read.

    \b
    Example:
      auwai fullread claim --remote --worker w1
    """
    claimed = repo().fullread.claim(**options)
    show(without_unset(claimed, "next"), claimed_view(claimed, wording()))


@fullread.command()
@_lease_options
@max_bytes_option
def read(**options: Any) -> None:
    """Print the segment's next page from this checkout, and renew the lease.

    \b
    Example:
      auwai fullread read --remote --job 9b1c04d7
    """
    page = repo().fullread.read(**options)  # the frontend prints it, before it is credited
    if not given("json"):
        note(*end_of_segment(page, wording()))


@fullread.command()
@_lease_options
@click.option("--summary", type=TEXT, required=True, help="Saved as a finding.")
@click.option("--failed", is_flag=True, help="End the job as failed, read or not.")
def done(**options: Any) -> None:
    """Save a summary, sync, and only then complete the job. Safe to repeat.

    \b
    Example:
      auwai fullread done --remote --job 9b1c04d7 --summary "Session handling; nothing amiss."
    """
    job = repo().fullread.done(**options)
    show({"job": job}, job_view(job))


fullread.add_command(run)


@fullread.command()
@remote_option
@plan_option("The plan to show. [default: the latest]")
def status(**options: Any) -> None:
    """Show the progress of a plan, by default the latest.

    \b
    Example:
      auwai fullread status --remote
    """
    progress = repo().fullread.status(**options)
    show(progress, status_view(progress))
