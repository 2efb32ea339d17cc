"""The life of a job, as pure transitions. Each takes a job and the store's time."""

import json
import secrets

from auwai_adapters.queues import JobRecord
from auwai_protocol.errors import ApiError
from auwai_protocol.jobs import ClaimJob, CompleteJob, Heartbeat, HeldJob

_FIRST_BACKOFF_MILLIS = 1000
_LONGEST_BACKOFF_MILLIS = 300_000


def lease(claim: ClaimJob, principal: str, job: JobRecord, now: int) -> JobRecord:
    millis = round(claim.lease_seconds * 1000)
    return job._replace(
        status="leased",
        attempts=job.attempts + (job.status == "queued"),  # an expired lease's attempt goes on
        worker=claim.worker,
        principal=principal,
        lease_token=secrets.token_hex(16),
        lease_millis=millis,
        available_at=now + millis,
        updated_at=now,
    )


def heartbeat(request: Heartbeat, job: JobRecord, now: int) -> JobRecord:
    _require_lease(request, job)
    millis = round(request.lease_seconds * 1000) if request.lease_seconds else job.lease_millis
    return job._replace(available_at=now + millis, lease_millis=millis, updated_at=now)


def release(request: HeldJob, job: JobRecord, now: int) -> JobRecord:
    _require_lease(request, job)
    return _queued(job, now)._replace(attempts=job.attempts - 1)


def complete(request: CompleteJob, job: JobRecord, now: int) -> JobRecord:
    if job.status != "leased" and _holds(request, job):  # a repeat: completion keeps the token
        return job
    _require_lease(request, job)
    job = job._replace(result=json.dumps(request.result), updated_at=now)
    if request.status == "failed" and job.attempts < job.max_attempts:
        backoff = min(_FIRST_BACKOFF_MILLIS * 2 ** (job.attempts - 1), _LONGEST_BACKOFF_MILLIS)
        return job._replace(status="queued", available_at=now + backoff)
    return job._replace(status=request.status, live=0)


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


def _holds(request: HeldJob, job: JobRecord) -> bool:
    return secrets.compare_digest(request.lease_token.encode(), (job.lease_token or "").encode())


def _require_lease(request: HeldJob, job: JobRecord) -> None:
    """A lease that has run out still holds until another worker claims the job."""
    if job.status != "leased" or not _holds(request, job):
        state = "leased to another claim" if job.status == "leased" else job.status
        raise ApiError("lease_lost", f"this lease no longer holds the job, which is now {state}")
