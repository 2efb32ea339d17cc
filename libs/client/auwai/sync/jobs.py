"""The team's jobs, of any kind."""

from typing import Literal

from auwai.advice import Step
from auwai.arguments import by_prefix
from auwai.errors import NotFound, Refused
from auwai.sync.service import Service
from auwai_protocol import routes
from auwai_protocol.jobs import Job, JobsQuery, NamedJob
from auwai_protocol.terms import JobStatus


def list_jobs(
    service: Service,
    status: JobStatus | None = None,
    kind: str | None = None,
    plan_id: str | None = None,
) -> list[Job]:
    query = JobsQuery(repo_id=service.repo_id, status=status, kind=kind, plan_id=plan_id)
    return [job for page in service.pages(routes.LIST_JOBS, query) for job in page.jobs]


def change_job(service: Service, job_id: str, change: Literal["retry", "cancel"]) -> Job:
    """`job_id` may be a unique prefix, which the service does not take."""
    route = routes.RETRY_JOB if change == "retry" else routes.CANCEL_JOB
    try:
        return service.call(route, NamedJob(job_id=job_id)).job
    except Refused as refusal:
        if refusal.code != "not_found":
            raise
    found = by_prefix("job", job_id, {job.job_id: job for job in list_jobs(service)})
    if found is None:
        raise NotFound(f"no job is called {job_id}; see ", Step.of("jobs list"))
    return service.call(route, NamedJob(job_id=found.job_id)).job
