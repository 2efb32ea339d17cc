"""`jobs list`, `retry` and `cancel`."""

from typing import TYPE_CHECKING, Literal, get_args

import click

from auwai.cli.command import TEXT, Group, workspace
from auwai.cli.output import Table, show
from auwai.cli.wording import one_line
from auwai.errors import bounded
from auwai_protocol import limits
from auwai_protocol.terms import JobStatus

if TYPE_CHECKING:
    from auwai_protocol.jobs import Job


@click.group(cls=Group)
def jobs() -> None:
    """The team's jobs.

    \b
    Example:
      auwai jobs list --status failed
    """


@jobs.command("list")
@click.option(
    "--status",
    type=click.Choice(get_args(JobStatus), case_sensitive=False),
    help="Only jobs with this status.",
)
@click.option("--kind", type=TEXT, help="Only jobs of this kind, such as fullread.")
def list_all(status: JobStatus | None, kind: str | None) -> None:
    """List this repository's jobs, oldest first.

    \b
    Example:
      auwai jobs list --status leased
    """
    from auwai.sync.jobs import list_jobs
    from auwai.sync.service import Service

    kind = kind and bounded("--kind", kind, limits.KIND_CHARS)
    with workspace(index=False) as work:
        found = list_jobs(Service(work), status, kind or None)
    table = Table(("ID", "Status", "Job"), map(_cells, found), if_empty="No jobs.")
    show({"jobs": [job.model_dump() for job in found]}, map(_row, found), table)


@jobs.command()
@click.argument("job_id", metavar="ID", type=TEXT)
def retry(job_id: str) -> None:
    """Queue a failed or cancelled job again.

    \b
    Example:
      auwai jobs retry 9b1c04d7
    """
    _change(job_id, "retry")


@jobs.command()
@click.argument("job_id", metavar="ID", type=TEXT)
def cancel(job_id: str) -> None:
    """Cancel a job that has not ended. Its worker loses the lease.

    \b
    Example:
      auwai jobs cancel 9b1c04d7
    """
    _change(job_id, "cancel")


def _change(job_id: str, change: Literal["retry", "cancel"]) -> None:
    from auwai.sync.jobs import change_job
    from auwai.sync.service import Service

    with workspace(index=False) as work:
        job = change_job(Service(work), bounded("the job's id", job_id, limits.ID_CHARS), change)
    show({"job": job.model_dump()}, [_row(job)])


def _cells(job: "Job") -> tuple[str, str, str]:
    name = job.payload.get("segment", "") if isinstance(job.payload, dict) else ""
    failure = job.result if job.status == "failed" and isinstance(job.result, dict) else {}
    about = f"{job.kind} {name} {job.worker or ''} {failure.get('error', '')}"
    return job.job_id, job.status, one_line(about, 400)


def _row(job: "Job") -> str:
    return "{}  {:9}  {}".format(*_cells(job))
