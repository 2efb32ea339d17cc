"""Where a plan's jobs are leased: the ledger, or the service. Workers cannot tell them apart."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from auwai.ledger.plans import Segment, StoredPlan
from auwai_protocol.leases import Outcome
from auwai_protocol.terms import JobStatus

JOB_KIND = "fullread"


class Assignment(NamedTuple):
    """A job's payload: all that a worker needs, for it may never have seen the plan."""

    plan_id: str
    segment: str
    snapshot: str
    commit: str | None
    chunker_version: int
    tokens: int
    chunk_ids: list[str]

    @classmethod
    def of(cls, plan: StoredPlan, part: Segment) -> "Assignment":
        origin = plan.snapshot, plan.commit, plan.chunker_version
        return cls(plan.plan_id, part.segment, *origin, part.tokens, part.chunk_ids)


class Job(NamedTuple):
    """The job of reading one segment."""

    job_id: str
    repo_id: str
    kind: str
    payload: Assignment | None  # None if some other program made the job
    status: JobStatus
    priority: int
    attempts: int
    worker: str | None
    lease_until: str | None
    result: Any

    @property
    def error(self) -> str | None:
        """Why it failed, if its worker said so."""
        said = self.result.get("error") if isinstance(self.result, dict) else None
        return str(said) if said and self.status == "failed" else None

    @property
    def failure_id(self) -> str | None:
        """The finding that its last failure left. A job that is queued again keeps its result."""
        result = self.result if isinstance(self.result, dict) else {}
        named = result.get("finding_id") if "error" in result else None
        return named if isinstance(named, str) and named.isalnum() and len(named) == 32 else None


class JobStore(Protocol):
    """The jobs of plans, and the leases on them."""

    remote: bool

    def claim(
        self, worker: str, seconds: float, plan_id: str | None, skip: Sequence[str]
    ) -> tuple[Job, str] | None:
        """A job and the token of its lease."""

    def renew(self, job_id: str, token: str, seconds: float) -> None: ...

    def release(self, job_id: str, token: str) -> None: ...

    def publish(self) -> None:
        """Hand over what the ledger has recorded, if the store is not the ledger itself."""

    def complete(self, job_id: str, token: str, outcome: Outcome, result: dict[str, str]) -> Job:
        """End the job, once the finding that its result names is safe."""

    def retry(self, job_id: str) -> None:
        """Queue a failed job again, unless someone else has."""

    def jobs(self, plan_id: str | None, status: JobStatus | None = None) -> list[Job]:
        """The jobs of a plan, by default of the latest."""
