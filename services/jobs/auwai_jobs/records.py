"""Between jobs on the wire and jobs in a queue."""

import json
import secrets

from pydantic_core import from_json

from auwai_adapters.queues import JobRecord
from auwai_protocol import ids, limits
from auwai_protocol.jobs import Job, NewJob
from auwai_protocol.terms import rfc3339


def job_id_of(repo_id: str, dedupe_key: str) -> str:
    """Equal keys give equal ids, so no queue needs a second index to dedupe."""
    return ids.digest(repo_id, dedupe_key)


def new_record(repo_id: str, job: NewJob) -> JobRecord:
    plan_id = job.payload.get("plan_id") if isinstance(job.payload, dict) else None
    return JobRecord(
        job_id=job_id_of(repo_id, job.dedupe_key) if job.dedupe_key else secrets.token_hex(16),
        repo_id=repo_id,
        kind=job.kind,
        plan_id=plan_id if isinstance(plan_id, str) and len(plan_id) <= limits.ID_CHARS else None,
        dedupe_key=job.dedupe_key,
        payload=json.dumps(job.payload),
        priority=job.priority,
        max_attempts=job.max_attempts,
    )


def shown(record: JobRecord, *, with_token: bool = False) -> Job:
    return Job(
        job_id=record.job_id,
        repo_id=record.repo_id,
        kind=record.kind,
        payload=from_json(record.payload),
        status=record.status,
        priority=record.priority,
        attempts=record.attempts,
        max_attempts=record.max_attempts,
        dedupe_key=record.dedupe_key,
        worker=record.worker,
        principal=record.principal,
        lease_until=rfc3339(record.available_at) if record.status == "leased" else None,
        result=from_json(record.result),
        created_at=rfc3339(record.created_at),
        updated_at=rfc3339(record.updated_at),
        lease_token=record.lease_token if with_token else None,
    )
