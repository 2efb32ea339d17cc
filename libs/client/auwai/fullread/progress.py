"""How far a plan's jobs have got."""

from collections import Counter
from typing import NamedTuple, get_args

from auwai.fullread.job_store import Job, JobStore
from auwai_protocol.terms import JobStatus


class JobSummary(NamedTuple):
    """A job without its payload."""

    segment: str | None
    job_id: str
    status: JobStatus
    worker: str | None
    lease_until: str | None
    error: str | None

    @classmethod
    def of(cls, job: Job) -> "JobSummary":
        segment = job.payload.segment if job.payload else None
        return cls(segment, job.job_id, job.status, job.worker, job.lease_until, job.error)


class PlanStatus(NamedTuple):
    """A plan's jobs, and how many have each status."""

    plan_id: str | None
    total: int
    queued: int
    leased: int
    done: int
    failed: int
    cancelled: int
    jobs: list[JobSummary]

    @classmethod
    def of(cls, plan_id: str | None, jobs: list[Job]) -> "PlanStatus":
        seen = Counter(job.status for job in jobs)
        counts = {status: seen[status] for status in get_args(JobStatus)}
        return cls(plan_id, len(jobs), **counts, jobs=list(map(JobSummary.of, jobs)))


def chosen_plan(store: JobStore, plan_id: str | None) -> tuple[str | None, list[Job]]:
    """A plan's id and its jobs. By default the plan is the latest."""
    jobs = store.jobs(plan_id)
    return next((job.payload.plan_id for job in jobs if job.payload), plan_id), jobs
