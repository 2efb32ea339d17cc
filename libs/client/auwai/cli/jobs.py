"""`jobs list`, `retry` and `cancel`."""

import click

from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Group,
    choice_option,
)
from auwai.cli.output import show
from auwai.text.team import job_row, jobs_view
from auwai_protocol.terms import JobStatus


@click.group(cls=Group)
def jobs() -> None:
    """The team's jobs.

    \b
    Example:
      auwai jobs list --status failed
    """


@jobs.command("list")
@choice_option("--status", JobStatus, "Only jobs with this status.")
@click.option("--kind", type=TEXT, help="Only jobs of this kind, such as fullread.")
def list_all(status: JobStatus | None, kind: str | None) -> None:
    """List this repository's jobs, oldest first.

    \b
    Example:
      auwai jobs list --status leased
    """
    found = repo().jobs.list(status=status, kind=kind)
    show({"jobs": found}, jobs_view(found))


@jobs.command()
@click.argument("job_id", metavar="ID", type=TEXT)
def retry(job_id: str) -> None:
    """Queue a failed or cancelled job again.

    \b
    Example:
      auwai jobs retry 9b1c04d7
    """
    job = repo().jobs.retry(job_id)
    show({"job": job}, [job_row(job)])


@jobs.command()
@click.argument("job_id", metavar="ID", type=TEXT)
def cancel(job_id: str) -> None:
    """Cancel a job that has not ended. Its worker loses the lease.

    \b
    Example:
      auwai jobs cancel 9b1c04d7
    """
    job = repo().jobs.cancel(job_id)
    show({"job": job}, [job_row(job)])
