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
    """A job to create."""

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
    """Asks for a page of jobs."""

    status: JobStatus | None = None
    kind: Kind | None = None
    plan_id: Id | None = None


class JobCountsQuery(Model):
    """Asks how many jobs a repository or a plan has."""

    repo_id: RepoId | None = None
    plan_id: Id | None = None


class JobCounts(Model):
    """The number of jobs with each status."""

    counts: dict[JobStatus, int]


class ClaimJob(Model):
    """Asks for a lease on the next available job that matches."""

    worker: Id
    repo_id: RepoId | None = None
    kind: Kind | None = None
    plan_id: Id | None = None
    skip_jobs: Items[Id] = Field(default_factory=list, max_length=limits.JOBS_PER_REQUEST)
    lease_seconds: LeaseSeconds = limits.DEFAULT_LEASE_SECONDS
    wait_seconds: float = Field(default=0, ge=0, le=limits.WAIT_SECONDS)


class NamedJob(Model):
    """A request about one job."""

    job_id: Id


class HeldJob(NamedJob):
    """A request about one job, from the holder of its lease."""

    lease_token: Id


class Heartbeat(HeldJob):
    """Renews a lease."""

    lease_seconds: LeaseSeconds | None = None  # by default, as long as the claim asked for


class CompleteJob(HeldJob):
    """Ends a lease with the outcome of its work."""

    status: Literal["done", "failed"] = "done"
    result: FreeJson = None


class Job(Model):
    """A job and its state. Only the holder of its lease is given `lease_token`."""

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
    """An answer that holds one job."""

    job: Job


class MaybeJob(Model):
    """The answer to a claim: the leased job, or null if none is available."""

    job: Job | None


class CreatedJobs(Model):
    """The stored jobs: `job` if one was given inline, and otherwise `jobs`."""

    job: Job | None = omitted_if_none()
    jobs: list[Job] | None = omitted_if_none()


class Jobs(Page):
    """One page of jobs."""

    jobs: list[Job]
