"""The `db` queue: jobs are rows, and a claim is an indexed scan."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from auwai_adapters.database import Connection, Database, Table, marks
from auwai_adapters.queues.queue import JobFilter, JobQueue, JobRecord, QueueAddress, Transition
from auwai_protocol.errors import ApiError

JOBS = Table("jobs", JobRecord, key=["job_id"])

_STATE = JobRecord._fields.index("status")  # the fields from here on are those that change
_SAVE = f"UPDATE jobs SET {' = ?, '.join(JobRecord._fields[_STATE:])} = ? WHERE job_id = ?"


class DatabaseQueue(JobQueue):
    name = "db"

    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, jobs: Sequence[JobRecord]) -> list[JobRecord]:
        return await self._database.write(_create, jobs, weight=len(jobs))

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

    async def claim(self, wanted: JobFilter, lease: Transition) -> JobRecord | None:
        return await self._database.write(_claim, (wanted, lease))

    async def update(self, job_id: str, change: Transition) -> JobRecord | None:
        return await self._database.write(_update, (job_id, change))


@asynccontextmanager
async def open_queue(_: QueueAddress, database: Database) -> AsyncIterator[JobQueue]:
    yield DatabaseQueue(database)


def _matching(wanted: JobFilter) -> tuple[str, list[Any]]:
    where, values = "", list[Any]()
    if wanted.repos is not None:
        where += f" AND repo_id IN {marks(wanted.repos)}"
        values += wanted.repos
    if wanted.skip_jobs:
        where += f" AND job_id NOT IN {marks(wanted.skip_jobs)}"
        values += wanted.skip_jobs
    for column in ("kind", "plan_id", "status"):
        if (value := getattr(wanted, column)) is not None:
            where += f" AND {column} = ?"
            values.append(value)
    return where, values


async def _save(db: Connection, jobs: Iterable[JobRecord]) -> None:
    await db.execute_many(_SAVE, [(*job[_STATE:], job.job_id) for job in jobs])


async def _create(db: Connection, batches: Sequence[Sequence[JobRecord]]) -> list[list[JobRecord]]:
    now = await db.now()
    jobs = [job._replace(created_at=now, updated_at=now) for batch in batches for job in batch]
    await JOBS.add(db, jobs)
    stored = {job.job_id: job for job in await JOBS.find(db, "job_id", (j.job_id for j in jobs))}
    return [[stored[job.job_id] for job in batch] for batch in batches]


async def _claim(
    db: Connection, claims: Sequence[tuple[JobFilter, Transition]]
) -> list[JobRecord | None]:
    now = await db.now()
    claimants: dict[JobFilter, list[tuple[int, Transition]]] = defaultdict(list)
    for place, (wanted, lease) in enumerate(claims):
        claimants[wanted].append((place, lease))

    leased: dict[int, JobRecord] = {}
    for wanted, waiting in claimants.items():
        where, values = _matching(wanted)
        available = await JOBS.select(
            db,
            f"WHERE live = 1 AND available_at <= ? {where}"
            f" ORDER BY priority DESC, serial_no LIMIT ? {db.skip_locked}",
            [now, *values, len(waiting)],
        )
        won = {
            place: lease(job, now) for (place, lease), job in zip(waiting, available, strict=False)
        }
        await _save(db, won.values())
        leased |= won
    return [leased.get(place) for place in range(len(claims))]


async def _update(
    db: Connection, changes: Sequence[tuple[str, Transition]]
) -> list[JobRecord | ApiError | None]:
    job_ids = sorted({job_id for job_id, _ in changes})
    locked = await JOBS.select(db, f"WHERE job_id IN {marks(job_ids)} {db.for_update}", job_ids)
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
