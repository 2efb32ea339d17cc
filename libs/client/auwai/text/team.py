"""A sync, and the team's jobs of any kind."""

from typing import TYPE_CHECKING

from auwai.sync.status import SyncReport
from auwai.text.phrases import one_line
from auwai.text.view import Table, View

if TYPE_CHECKING:  # which loads pydantic
    from auwai_protocol.jobs import Job


def sync_view(report: SyncReport, *, has_run: bool) -> View:
    names = ["sent", "duplicates", "pulled"] * has_run + ["pending", "rejected"]
    names += [name for name in ("held", "skipped") if getattr(report, name)]
    summary = ", ".join(f"{getattr(report, name):,} {name}" for name in names)
    rows = (
        f"rejected {e.type} {e.event_id}: {one_line(e.message)}" for e in report.rejected_events
    )
    remarks = [f"Nothing was sent: {report.refusal}"] if report.refusal else []
    return View([f"{summary}.", *rows], remarks)


def jobs_view(jobs: "list[Job]") -> View:
    table = Table(("ID", "Status", "Job"), map(_cells, jobs))
    return View(map(job_row, jobs), [] if jobs else ["No jobs."], table)


def _cells(job: "Job") -> tuple[str, str, str]:
    name = job.payload.get("segment", "") if isinstance(job.payload, dict) else ""
    failure = job.result if job.status == "failed" and isinstance(job.result, dict) else {}
    about = f"{job.kind} {name} {job.worker or ''} {failure.get('error', '')}"
    return job.job_id, job.status, one_line(about, 400)


def job_row(job: "Job") -> str:
    return "{}  {:9}  {}".format(*_cells(job))
