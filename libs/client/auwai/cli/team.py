"""`sync` and `jobs`."""

from contextlib import closing
from typing import TYPE_CHECKING, Literal, get_args

import click

from auwai.cli.command import TEXT, Command, Group, workspace
from auwai.cli.output import Table, note, one_line, show
from auwai.cli.progress import StatusLine
from auwai.errors import bounded
from auwai.ledger import outbox
from auwai_protocol import limits
from auwai_protocol.terms import JobStatus

if TYPE_CHECKING:
    from auwai_protocol.jobs import Job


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
    sent = duplicates = pulled = 0
    with workspace() as work:
        if not status:
            from auwai.sync.exchange import exchange

            with closing(StatusLine()) as line:
                outcome = exchange(work, and_pull=pull, resend=resend, progress=line.show)
            sent, duplicates, pulled, refusal = outcome
            if refusal:
                note(f"Nothing was sent: {refusal}")
        pending, aside = outbox.pending(work.ledger), outbox.rejected(work.ledger)
    moved = {"sent": sent, "duplicates": duplicates, "pulled": pulled}
    left = {"pending": pending, "rejected": len(aside)}
    summary = ", ".join(f"{n:,} {name}" for name, n in (left if status else moved | left).items())
    rows = [f"rejected {each.type} {each.event_id}: {one_line(each.message)}" for each in aside]
    show({**moved, **left, "rejected_events": aside}, [f"{summary}.", *rows])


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
