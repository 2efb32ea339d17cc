"""The life of a job, in a ledger and in the service alike.

Each transition is pure: it takes a job and the store's time, and raises `ApiError` to refuse.
"""

import json
import secrets
from typing import Literal, NamedTuple

from auwai_protocol.errors import ApiError
from auwai_protocol.terms import JobStatus

Outcome = Literal["done", "failed"]

_FIRST_BACKOFF_MILLIS = 1000
_LONGEST_BACKOFF_MILLIS = 300_000


class JobRecord(NamedTuple):
    """A job as it is stored."""

    job_id: str
    repo_id: str
    kind: str
    plan_id: str | None
    dedupe_key: str | None
    payload: str  # JSON
    priority: int
    max_attempts: int
    created_at: int = 0
    status: JobStatus = "queued"
    live: int = 1  # 0 once the status is terminal
    available_at: int = 0  # a live job can be claimed from then on; a lease ends then
    attempts: int = 0
    worker: str | None = None
    principal: str | None = None
    lease_token: str | None = None
    lease_millis: int = 0
    result: str = "null"  # JSON
    updated_at: int = 0

    def stamped(self, now: int) -> "JobRecord":
        return self if self.created_at else self._replace(created_at=now, updated_at=now)


def lease(
    worker: str, seconds: float, principal: str | None, job: JobRecord, now: int
) -> JobRecord:
    millis = round(seconds * 1000)
    return job._replace(
        status="leased",
        attempts=job.attempts + (job.status == "queued"),  # an expired lease's attempt goes on
        worker=worker,
        principal=principal,
        lease_token=secrets.token_hex(16),
        lease_millis=millis,
        available_at=now + millis,
        updated_at=now,
    )


def heartbeat(token: str, seconds: float | None, job: JobRecord, now: int) -> JobRecord:
    """Without `seconds`, the lease is renewed for as long as it last was."""
    _require_lease(token, job)
    millis = round(seconds * 1000) if seconds else job.lease_millis
    return job._replace(available_at=now + millis, lease_millis=millis, updated_at=now)


def release(token: str, job: JobRecord, now: int) -> JobRecord:
    _require_lease(token, job)
    return _queued(job, now)._replace(attempts=job.attempts - 1)


def complete(token: str, outcome: Outcome, result: object, job: JobRecord, now: int) -> JobRecord:
    if job.status != "leased" and _holds(token, job):  # a repeat: completion keeps the token
        return job
    _require_lease(token, job)
    job = job._replace(result=json.dumps(result), updated_at=now)
    if outcome == "failed" and job.attempts < job.max_attempts:
        backoff = min(_FIRST_BACKOFF_MILLIS * 2 ** (job.attempts - 1), _LONGEST_BACKOFF_MILLIS)
        return job._replace(status="queued", available_at=now + backoff)
    return job._replace(status=outcome, live=0)


def retry(job: JobRecord, now: int) -> JobRecord:
    if job.status not in ("failed", "cancelled", "queued"):
        raise ApiError(
            "conflict", f"the job is {job.status}; retry takes a failed or cancelled one"
        )
    return _queued(job, now)


def cancel(job: JobRecord, now: int) -> JobRecord:
    if job.status == "cancelled":
        return job
    if not job.live:
        raise ApiError("conflict", f"the job is already {job.status}")
    return job._replace(status="cancelled", live=0, lease_token=None, updated_at=now)


def _queued(job: JobRecord, now: int) -> JobRecord:
    unowned = job._replace(worker=None, principal=None, lease_token=None)
    return unowned._replace(status="queued", live=1, available_at=now, updated_at=now)


def _holds(token: str, job: JobRecord) -> bool:
    return secrets.compare_digest(token.encode(), (job.lease_token or "").encode())


def _require_lease(token: str, job: JobRecord) -> None:
    """A lease that has run out still holds until another worker claims the job."""
    if job.status != "leased" or not _holds(token, job):
        state = "leased to another claim" if job.status == "leased" else job.status
        raise ApiError("lease_lost", f"this lease no longer holds the job, which is now {state}")
