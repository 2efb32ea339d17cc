"""The `db` queue: jobs are rows, and a claim is an indexed scan."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any, get_args

from auwai_adapters.database import Connection, Database, Table
from auwai_adapters.queues.queue import (
    STATE_FIELDS,
    Claimed,
    JobFilter,
    JobQueue,
    JobRecord,
    QueueAddress,
    Transition,
)
from auwai_protocol.errors import ApiError
from auwai_protocol.terms import JobStatus

JOBS = Table("jobs", JobRecord, key=["job_id"])

_SAVE = f"UPDATE jobs SET {' = ?, '.join(STATE_FIELDS)} = ? WHERE job_id = ?"


class DatabaseQueue(JobQueue):
    """A queue that keeps its jobs in the database's `jobs` table."""

    name = "db"

    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database

    async def create(self, jobs: Sequence[JobRecord]) -> list[JobRecord]:
        stored = await self._database.write(_create, jobs, weight=len(jobs))
        await self._announce_queued(stored)
        return stored

    async def get(self, job_id: str) -> JobRecord | None:
        found = await self._database.read(lambda db: JOBS.find(db, "job_id", [job_id]))
        return found[0] if found else None

    async def page(self, wanted: JobFilter, after: int, limit: int) -> list[tuple[int, JobRecord]]:
        where, values = _matching(wanted)
        sql = (
            f"SELECT serial_no, {JOBS.columns} FROM jobs"
            f" WHERE serial_no > ? {where} ORDER BY serial_no LIMIT ?"
        )
        rows = await self._database.read(lambda db: db.fetch(sql, [after, *values, limit]))
        return [(serial, JobRecord._make(fields)) for serial, *fields in rows]

    async def claim(self, wanted: JobFilter, lease: Transition) -> Claimed | None:
        return await self._database.write(_claim, (wanted, lease))

    async def update(self, job_id: str, change: Transition) -> JobRecord | None:
        job = await self._database.write(_update, (job_id, change))
        await self._announce_queued([job] if job else [])
        return job

    async def delete(self, jobs: Sequence[JobRecord]) -> int:
        return await self._database.write(_delete, [job.job_id for job in jobs], len(jobs))

    async def count(
        self, repos: tuple[str, ...] | None, plan_id: str | None
    ) -> dict[JobStatus, int]:
        where, values = _matching(JobFilter(repos, plan_id=plan_id))
        sql = f"SELECT status, COUNT(*) FROM jobs WHERE 1 = 1 {where} GROUP BY status"
        rows = await self._database.read(lambda db: db.fetch(sql, values))
        return dict.fromkeys(get_args(JobStatus), 0) | {row[0]: row[1] for row in rows}

    async def depth(self) -> dict[JobStatus, int]:
        sql = "SELECT status, COUNT(*) FROM jobs WHERE live = 1 GROUP BY status"
        rows = await self._database.read(lambda db: db.fetch(sql))
        return {"queued": 0, "leased": 0, **{row[0]: row[1] for row in rows}}

    async def trouble(self) -> str | None:
        return None

    async def announce(self, jobs: Sequence[JobRecord]) -> None:
        """Make it known that these jobs are queued."""
        self.arrivals.notify()

    async def still_queued(self, job_ids: Sequence[str]) -> set[str]:
        sql = "SELECT job_id, status FROM jobs WHERE job_id IN ?"
        rows = await self._database.read(lambda db: db.fetch(sql, [job_ids]))
        return {job_id for job_id, status in rows if status == "queued"}

    async def _announce_queued(self, jobs: Sequence[JobRecord]) -> None:
        if queued := [job for job in jobs if job.status == "queued"]:
            await self.announce(queued)


@asynccontextmanager
async def open_queue(_: QueueAddress, database: Database) -> AsyncIterator[JobQueue]:
    yield DatabaseQueue(database)


def _matching(wanted: JobFilter) -> tuple[str, list[Any]]:
    where, values = "", list[Any]()
    if wanted.repos is not None:
        # PostgreSQL reads an index in order for `=`, but not for a list of one.
        is_one = len(wanted.repos) == 1
        where += " AND repo_id = ?" if is_one else " AND repo_id IN ?"
        values.append(wanted.repos[0] if is_one else wanted.repos)
    if wanted.skip_jobs:
        where += " AND job_id NOT IN ?"
        values.append(list(wanted.skip_jobs))
    for column in ("kind", "plan_id", "status"):
        if (value := getattr(wanted, column)) is not None:
            where += f" AND {column} = ?"
            values.append(value)
    return where, values


async def _save(db: Connection, jobs: Iterable[JobRecord]) -> None:
    await db.execute_many(_SAVE, [(*job[-len(STATE_FIELDS) :], job.job_id) for job in jobs])


async def _create(db: Connection, batches: Sequence[Sequence[JobRecord]]) -> list[list[JobRecord]]:
    now = await db.now()
    jobs = [job.stamped(now) for batch in batches for job in batch]
    await JOBS.add(db, jobs)
    stored = {job.job_id: job for job in await JOBS.find(db, "job_id", (j.job_id for j in jobs))}
    return [[stored[job.job_id] for job in batch] for batch in batches]


async def _claim(
    db: Connection, claims: Sequence[tuple[JobFilter, Transition]]
) -> list[Claimed | None]:
    now = await db.now()
    claimants: dict[JobFilter, list[tuple[int, Transition]]] = defaultdict(list)
    for place, (wanted, lease) in enumerate(claims):
        claimants[wanted].append((place, lease))

    leased: dict[int, Claimed] = {}
    for wanted, waiting in claimants.items():
        while waiting and (available := await _lock_available(db, wanted, now, len(waiting))):
            won = {
                at: Claimed(lease(job, now), job.status, "scan")
                for (at, lease), job in zip(waiting, available, strict=False)
            }
            await _save(db, (each.job for each in won.values()))
            leased |= won
            del waiting[: len(won)]
    return [leased.get(place) for place in range(len(claims))]


async def _lock_available(
    db: Connection, wanted: JobFilter, now: int, count: int
) -> list[JobRecord]:
    """Up to `count` jobs from the head of the queue, and none only if none can be claimed."""
    where, values = _matching(wanted)
    index = "jobs_to_claim_by_repo" if len(wanted.repos or ()) == 1 else "jobs_to_claim"
    head = (
        f"{db.using(index)} WHERE live = 1 AND available_at <= ? {where}"
        " ORDER BY priority DESC, serial_no LIMIT ?"
    )
    while not (jobs := await JOBS.select(db, f"{head} {db.skip_locked}", [now, *values, count])):
        # Any that are left are locked, by a replica that may not be taking them. Wait and see.
        if not (busy := await db.fetch(f"SELECT job_id FROM jobs {head}", [now, *values, 1])):
            break
        await db.fetch(f"SELECT status FROM jobs WHERE job_id = ? {db.for_update}", busy[0])
    return jobs


async def _update(
    db: Connection, changes: Sequence[tuple[str, Transition]]
) -> list[JobRecord | ApiError | None]:
    job_ids = sorted({job_id for job_id, _ in changes})
    locked = await JOBS.select(db, f"WHERE job_id IN ? {db.for_update}", [job_ids])
    jobs = {job.job_id: job for job in locked}
    now = await db.now()
    outcomes: list[JobRecord | ApiError | None] = []
    for job_id, change in changes:
        try:
            if job_id in jobs:
                jobs[job_id] = change(jobs[job_id], now)
            outcomes.append(jobs.get(job_id))
        except ApiError as refusal:
            outcomes.append(refusal)
    await _save(db, (jobs[job.job_id] for job in locked if jobs[job.job_id] != job))
    return outcomes


async def _delete(db: Connection, batches: Sequence[list[str]]) -> list[int]:
    counts = []
    for job_ids in batches:
        jobs = await JOBS.select(db, f"WHERE job_id IN ? {db.for_update}", [job_ids])
        ended = [job for job in jobs if not job.live]
        await JOBS.delete(db, ended)
        counts.append(len(ended))
    return counts
