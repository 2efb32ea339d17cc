"""The team's jobs, of any kind."""

from typing import Literal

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
    route = routes.RETRY_JOB if change == "retry" else routes.CANCEL_JOB
    return service.call(route, NamedJob(job_id=job_id)).job
