"""Reads a job, applies a transition here, and saves it unless another replica got there first."""

import json
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple, get_args

from redis.asyncio import Redis
from redis.exceptions import RedisError

from auwai_adapters.causes import cause_of
from auwai_adapters.queues.queue import Claimed, JobFilter, JobQueue, JobRecord, Transition
from auwai_adapters.queues.redis import layout
from auwai_protocol.errors import ApiError
from auwai_protocol.terms import JobStatus

_RESERVE_MILLIS = 5000  # if a replica dies between picking a job and leasing it
_JOBS_PER_TURN = 200

log = logging.getLogger(__name__)


class _Stored(NamedTuple):
    serial: int
    job: JobRecord
    state: str  # as it was read

    @classmethod
    def decode(cls, spec: str, state: str) -> "_Stored":
        return cls(*layout.decode(spec, state), state)


class RedisQueue(JobQueue):
    """A queue that keeps its jobs in Redis, and none in the database."""

    name = "redis"

    def __init__(self, redis: Redis, prefix: str) -> None:
        super().__init__()
        self._redis = redis
        self._prefix = prefix
        self._keys = {part: layout.key(prefix, part) for part in layout.SHARED_KEYS}
        self._reserve_script, self._save_script = (
            redis.register_script((files(__package__) / name).read_text())
            for name in ("reserve.lua", "save.lua")
        )

    async def create(self, jobs: Sequence[JobRecord]) -> list[JobRecord]:
        async with self._calling():
            async with self._redis.pipeline(transaction=False) as calls:
                calls.time()
                calls.incrby(layout.key(self._prefix, "serial"), len(jobs))
                clock, last = await calls.execute()
            now, serials = _millis(clock), iter(range(last - len(jobs) + 1, last + 1))
            for repo_id, group in groupby(jobs, attrgetter("repo_id")):
                made = (job.stamped(now) for job in group)
                await self._save(repo_id, [_change(_Stored(next(serials), j, ""), j) for j in made])
            self.arrivals.notify()
            _, found = await self._load([job.job_id for job in jobs])
            if len(found) < len(jobs):
                raise RedisError("a new primary lacks the jobs that were just made")
            return [stored.job for stored in found]

    async def get(self, job_id: str) -> JobRecord | None:
        async with self._calling():
            _, found = await self._load([job_id])
        return found[0].job if found else None

    async def page(self, wanted: JobFilter, after: int, limit: int) -> list[tuple[int, JobRecord]]:
        found: list[tuple[int, JobRecord]] = []
        async with self._calling():
            while len(found) < limit and (turn := await self._listed(wanted, after)):
                _, loaded = await self._load([job_id for _, job_id in turn])
                found += [(each.serial, each.job) for each in loaded if _passes(each.job, wanted)]
                after = turn[-1][0]
        return found[:limit]

    async def claim(self, wanted: JobFilter, lease: Transition) -> Claimed | None:
        lanes, skip = layout.claim_lanes(wanted), list(wanted.skip_jobs)
        request = json.dumps({"lanes": lanes, "skip": skip, "millis": _RESERVE_MILLIS})
        async with self._calling():
            while picked := await self._reserve_script([*self._keys.values()], [request]):
                now, stored = picked[0], _Stored.decode(*picked[1:])
                job = lease(stored.job, now)
                (path,) = await self._save(job.repo_id, [_change(stored, job) | {"is_claim": True}])
                if path != "stale":
                    return Claimed(job, stored.job.status, path)
        return None

    async def update(self, job_id: str, change: Transition) -> JobRecord | None:
        async with self._calling():
            while True:
                now, found = await self._load([job_id])
                if not found:
                    return None
                job = change(found[0].job, now)
                if job == found[0].job:
                    return job
                if await self._save(job.repo_id, [_change(found[0], job)]) != ["stale"]:
                    if job.status == "queued":
                        self.arrivals.notify()
                    return job

    async def delete(self, jobs: Sequence[JobRecord]) -> int:
        deleted = 0
        async with self._calling():
            _, found = await self._load([job.job_id for job in jobs])
            ended = (stored for stored in found if not stored.job.live)
            for repo_id, group in groupby(ended, attrgetter("job.repo_id")):
                deleted += (await self._save(repo_id, list(map(_deletion, group)))).count("saved")
        return deleted

    async def count(
        self, repos: tuple[str, ...] | None, plan_id: str | None
    ) -> dict[JobStatus, int]:
        statuses: tuple[JobStatus, ...] = get_args(JobStatus)
        # At one moment, or a job may count twice.
        async with self._calling(), self._redis.pipeline() as calls:
            for status in statuses:
                wanted = JobFilter(repos, plan_id=plan_id, status=status)
                for start, end in layout.listed_after(wanted, 0):
                    calls.zlexcount(self._keys["listed"], start, end)
            counts = await calls.execute()
        lanes = len(counts) // len(statuses)
        return {s: sum(counts[n * lanes : (n + 1) * lanes]) for n, s in enumerate(statuses)}

    async def depth(self) -> dict[JobStatus, int]:
        counts = await self.count(None, None)
        return {"queued": counts["queued"], "leased": counts["leased"]}

    async def trouble(self) -> None:
        """A write that changes nothing fails on a replica, and when memory or the disk is full."""
        async with self._calling():
            await self._redis.zadd(layout.key(self._prefix, "probe"), {"": 0}, xx=True)

    @asynccontextmanager
    async def _calling(self) -> AsyncIterator[None]:
        try:
            yield
        except RedisError as error:
            log.warning("Redis is unavailable: %s", cause_of(error))
            # They may lead to a former primary. New ones look for the present one.
            with suppress(RedisError):
                await self._redis.connection_pool.disconnect(inuse_connections=False)
            raise ApiError("unavailable", "the queue is unavailable; try again") from None

    async def _load(self, job_ids: list[str]) -> tuple[int, list[_Stored]]:
        """The store's time, and the jobs that exist."""
        if not job_ids:
            return 0, []
        async with self._redis.pipeline(transaction=False) as calls:
            calls.time()
            for part in ("states", "specs"):
                calls.hmget(self._keys[part], job_ids)
            clock, states, specs = await calls.execute()
        pairs = zip(specs, states, strict=True)
        return _millis(clock), [
            _Stored.decode(spec, state) for spec, state in pairs if spec and state
        ]

    async def _listed(self, wanted: JobFilter, after: int) -> list[tuple[int, str]]:
        async with self._redis.pipeline(transaction=False) as calls:
            for start, end in layout.listed_after(wanted, after):
                calls.zrangebylex(self._keys["listed"], start, end, 0, _JOBS_PER_TURN)
            members = chain.from_iterable(await calls.execute())
        return sorted(map(layout.read_listing, members))[:_JOBS_PER_TURN]

    async def _save(self, repo_id: str, changes: list[dict[str, Any]]) -> Any:
        keys = [*self._keys.values(), layout.stream_key(self._prefix, repo_id)]
        return await self._save_script(keys, [json.dumps(changes)])


def _change(stored: _Stored, job: JobRecord) -> dict[str, Any]:
    """What `save.lua` needs to put `job` in the place of `stored`, whose state is empty if new."""
    is_new = not stored.state
    before = set() if is_new else set(layout.listings(stored.job, stored.serial))
    after = set(layout.listings(job, stored.serial))
    return {
        "id": job.job_id,
        "was": stored.state,
        "state": layout.encode_state(job),
        "spec": is_new and layout.encode_spec(job, stored.serial),
        "status": job.status,
        "live": bool(job.live),
        "waits_until": bool(job.live)
        and job.available_at > job.updated_at
        and str(job.available_at),
        "tickets": layout.tickets(job, stored.serial),
        "unlist": list(before - after),
        "list": list(after - before),
    }


def _deletion(stored: _Stored) -> dict[str, Any]:
    unlisted = layout.listings(stored.job, stored.serial)
    return {"id": stored.job.job_id, "was": stored.state, "unlist": unlisted}


def _passes(job: JobRecord, wanted: JobFilter) -> bool:
    fields = ("kind", "plan_id", "status")
    return all(getattr(wanted, name) in (None, getattr(job, name)) for name in fields)


def _millis(clock: tuple[int, int]) -> int:
    seconds, micros = clock
    return seconds * 1000 + micros // 1000
