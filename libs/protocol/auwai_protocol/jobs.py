"""Requests and answers of the job routes."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from auwai_protocol import limits
from auwai_protocol.fields import FreeJson, Id, Items, Kind, Model, RepoId, omitted_if_none
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.terms import JobStatus

LeaseSeconds = Annotated[float, Field(ge=1, le=limits.LEASE_SECONDS)]


class _JobOptions(Model):
    payload: FreeJson = {}
    priority: int = Field(default=0, ge=-(10**9), le=10**9)
    dedupe_key: Id | None = None
    max_attempts: int = Field(default=1, ge=1, le=1000)


class NewJob(_JobOptions):
    kind: Kind


class CreateJobs(_JobOptions):
    """One job, given inline, or many under `jobs`."""

    repo_id: RepoId
    kind: Kind | None = None
    jobs: Items[NewJob] | None = Field(default=None, max_length=limits.JOBS_PER_REQUEST)

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.kind is None) == (self.jobs is None):
            raise ValueError("kind: give either kind, for one job, or jobs, for many")
        return self

    def new_jobs(self) -> list[NewJob]:
        return [NewJob.model_construct(**dict(self))] if self.jobs is None else self.jobs


class JobsQuery(PageQuery):
    status: JobStatus | None = None
    kind: Kind | None = None
    plan_id: Id | None = None


class JobCountsQuery(Model):
    repo_id: RepoId | None = None
    plan_id: Id | None = None


class JobCounts(Model):
    counts: dict[JobStatus, int]


class ClaimJob(Model):
    worker: Id
    repo_id: RepoId | None = None
    kind: Kind | None = None
    plan_id: Id | None = None
    skip_jobs: Items[Id] = Field(default_factory=list, max_length=limits.JOBS_PER_REQUEST)
    lease_seconds: LeaseSeconds = limits.DEFAULT_LEASE_SECONDS
    wait_seconds: float = Field(default=0, ge=0, le=limits.WAIT_SECONDS)


class NamedJob(Model):
    job_id: Id


class HeldJob(NamedJob):
    lease_token: Id


class Heartbeat(HeldJob):
    lease_seconds: LeaseSeconds | None = None  # by default, as long as the claim asked for


class CompleteJob(HeldJob):
    status: Literal["done", "failed"] = "done"
    result: FreeJson = None


class Job(Model):
    job_id: str
    repo_id: str
    kind: str
    payload: Any
    status: JobStatus
    priority: int
    attempts: int
    max_attempts: int
    dedupe_key: str | None
    worker: str | None
    principal: str | None  # proved by the worker's token
    lease_until: str | None
    result: Any
    created_at: str
    updated_at: str
    lease_token: str | None = omitted_if_none()


class OneJob(Model):
    job: Job


class MaybeJob(Model):
    job: Job | None


class CreatedJobs(Model):
    job: Job | None = omitted_if_none()
    jobs: list[Job] | None = omitted_if_none()


class Jobs(Page):
    jobs: list[Job]
