"""Where jobs lie in Redis. Stored jobs depend on all of this, so it may only be added to.

Every key starts with `{NAME}:`, one hash tag, so that a script may touch them all.

| Key | Type | Holds |
|---|---|---|
| `specs`, `states` | hash | by job id, as JSON: what never changes, and what does |
| `tickets` | hash | by live job's id, the members that stand for it in `ready` or `reserved` |
| `ready` | sorted set | the jobs that can be claimed, in the order to claim them |
| `reserved` | sorted set | as `ready`, for the jobs that a claim has picked and not yet leased |
| `waiting` | sorted set | live jobs not in `ready`, by when they go back to it |
| `listed` | sorted set | all jobs, oldest first |
| `stream:REPO` | stream | an entry for each of a repository's live jobs, pending once delivered |
| `entries` | hash | by live job's id, the id of its entry |
| `serial` | string | the number of jobs made |
| `probe` | | nothing: writes to it only show whether Redis takes writes |

`ready`, `reserved` and `listed` are ordered by their members' text. A member starts with a lane,
the hash of one filter that its job passes, and a job is in every such lane. So a filter is one
range to read.
"""

import json
from itertools import product
from typing import Any

from auwai_adapters.queues.queue import STATE_FIELDS, JobFilter, JobRecord
from auwai_protocol import ids

SHARED_KEYS = ("specs", "states", "tickets", "ready", "reserved", "waiting", "listed", "entries")

_TOP_PRIORITY = 10**9
_SERIAL_DIGITS = 12


def key(name: str, part: str) -> str:
    return f"{{{name}}}:{part}"


def stream_key(name: str, repo_id: str) -> str:
    return key(name, f"stream:{ids.digest(repo_id)}")


def encode_spec(job: JobRecord, serial: int) -> str:
    fields = {name: value for name, value in job._asdict().items() if name not in STATE_FIELDS}
    return json.dumps({"serial": serial, **fields})


def encode_state(job: JobRecord) -> str:
    return json.dumps({name: getattr(job, name) for name in STATE_FIELDS})


def decode(spec: str, state: str) -> tuple[int, JobRecord]:
    fields: dict[str, Any] = json.loads(spec) | json.loads(state)
    return fields.pop("serial"), JobRecord(**fields)


def tickets(job: JobRecord, serial: int) -> list[str]:
    rank = f"{_TOP_PRIORITY - job.priority:08x}{serial:0{_SERIAL_DIGITS}x}"
    filters = product({None, job.repo_id}, {None, job.kind}, {None, job.plan_id})
    return [_lane(*each) + rank + job.job_id for each in filters]


def claim_lanes(wanted: JobFilter) -> list[str]:
    return [_lane(repo_id, wanted.kind, wanted.plan_id) for repo_id in _repos(wanted)]


def listings(job: JobRecord, serial: int) -> list[str]:
    filters = product((None, job.repo_id), (None, job.status), {None, job.plan_id})
    return [f"{_lane(*each)}{serial:0{_SERIAL_DIGITS}x}{job.job_id}" for each in filters]


def listed_after(wanted: JobFilter, serial: int) -> list[tuple[str, str]]:
    """Ranges of `listed`. They hold jobs of every kind."""
    lanes = (_lane(repo_id, wanted.status, wanted.plan_id) for repo_id in _repos(wanted))
    last = min(serial, 16**_SERIAL_DIGITS - 1)
    return [(f"({lane}{last:0{_SERIAL_DIGITS}x}~", f"({lane}~") for lane in lanes]


def read_listing(member: str) -> tuple[int, str]:
    """The job's serial and id."""
    return int(member[32 : 32 + _SERIAL_DIGITS], 16), member[32 + _SERIAL_DIGITS :]


def _repos(wanted: JobFilter) -> set[str | None]:
    return {None} if wanted.repos is None else set(wanted.repos)


def _lane(*parts: str | None) -> str:
    return ids.digest(json.dumps(parts))
