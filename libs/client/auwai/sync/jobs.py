"""The team's jobs, of any kind."""

from typing import Literal

from auwai.errors import BadInput, NotFound, Refused
from auwai.sync.service import Service
from auwai_protocol import limits, routes
from auwai_protocol.jobs import Job, JobsQuery, NamedJob
from auwai_protocol.terms import JobStatus


def list_jobs(
    service: Service,
    status: JobStatus | None = None,
    kind: str | None = None,
    plan_id: str | None = None,
) -> list[Job]:
    query = JobsQuery(
        repo_id=service.repo_id, status=status, kind=kind, plan_id=plan_id, limit=limits.PAGE_ROWS
    )
    jobs: list[Job] = []
    while True:
        page = service.call(routes.LIST_JOBS, query)
        jobs += page.jobs
        if page.next_cursor is None:
            return jobs
        query.cursor = page.next_cursor


def change_job(service: Service, job_id: str, change: Literal["retry", "cancel"]) -> Job:
    """`job_id` may be a unique prefix, which the service does not take."""
    route = routes.RETRY_JOB if change == "retry" else routes.CANCEL_JOB
    try:
        return service.call(route, NamedJob(job_id=job_id)).job
    except Refused as refusal:
        if refusal.code != "not_found":
            raise
    found = [job.job_id for job in list_jobs(service) if job.job_id.startswith(job_id)]
    if not found:
        raise NotFound(f"no job is called {job_id}; see `auwai jobs list`")
    if len(found) > 1:
        raise BadInput(f"{len(found)} jobs start with {job_id}; give more of the id")
    return service.call(route, NamedJob(job_id=found[0])).job
