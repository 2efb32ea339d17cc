"""Plans and their segments. A segment is also a job, for agents that share this ledger."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger import outbox
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai_protocol import ids
from auwai_protocol.terms import JobStatus


class Segment(NamedTuple):
    """A part of a plan that fits half a context window."""

    segment: str
    tokens: int
    chunk_ids: list[str]


class StoredPlan(NamedTuple):
    """A plan, and who first made it here."""

    plan_id: str
    snapshot: str
    pack: str
    context_window: int
    chunker_version: int
    commit: str | None
    author: str
    segments: list[Segment]


class SegmentJob(NamedTuple):
    """The state of a segment's job."""

    job_id: str
    plan_id: str
    position: int
    status: JobStatus
    attempts: int
    worker: str | None
    lease_token: str | None
    lease_until: int
    result: str | None  # JSON


def segment_name(position: int) -> str:
    return f"read-{position}"


def get(ledger: Ledger, plan_id: str) -> StoredPlan | None:
    columns = "plan_id, snapshot, pack, context_window, chunker_version, git_commit, author"
    row = ledger.run(f"SELECT {columns} FROM plans WHERE plan_id = ?", plan_id).fetchone()
    rows = ledger.run(
        "SELECT position, tokens, chunk_ids FROM segments WHERE plan_id = ? ORDER BY position",
        plan_id,
    )
    segments = [Segment(segment_name(at), size, json.loads(held)) for at, size, held in rows]
    return StoredPlan._make([*row, segments]) if row else None


def save(ledger: Ledger, plan: StoredPlan) -> None:
    """Make it the latest. One that is stored already keeps its jobs as they are."""
    ledger.meta["latest_plan"] = plan.plan_id
    insert = "INSERT OR IGNORE INTO plans VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    if ledger.run(insert, *plan[:-1], now()).rowcount:
        ledger.run_many(
            "INSERT INTO segments (job_id, plan_id, position, tokens, chunk_ids)"
            " VALUES (?, ?, ?, ?, ?)",
            (
                (ids.digest(plan.plan_id, name), plan.plan_id, position, size, json.dumps(held))
                for position, (name, size, held) in enumerate(plan.segments, start=1)
            ),
        )
        outbox.post(ledger, "plan", plan.plan_id)


def job(ledger: Ledger, job_id: str) -> SegmentJob:
    (found,) = _jobs(ledger, "job_id = ?", job_id)
    return found


def jobs(ledger: Ledger, plan_id: str) -> list[SegmentJob]:
    return _jobs(ledger, "plan_id = ?", plan_id)


def next_available(ledger: Ledger, plan_id: str, skip: Iterable[str]) -> SegmentJob | None:
    where = "plan_id = ? AND status IN ('queued', 'leased') AND lease_until <= ?"
    found = _jobs(ledger, f"{where} AND job_id NOT {IN_LIST}", plan_id, now(), as_list(skip))
    return next(iter(found), None)


def save_job(ledger: Ledger, state: SegmentJob) -> None:
    changes = ", ".join(f"{name} = ?" for name in SegmentJob._fields[3:])
    ledger.run(f"UPDATE segments SET {changes} WHERE job_id = ?", *state[3:], state.job_id)


def _jobs(ledger: Ledger, where: str, *values: object) -> list[SegmentJob]:
    return ledger.select(SegmentJob, f"FROM segments WHERE {where} ORDER BY position", *values)
