"""Closed-loop agents: each sends its next request as soon as it has the answer to its last."""

import asyncio
import json
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from itertools import count
from statistics import quantiles
from typing import Any, NamedTuple

import uvloop

from scripts.bench.http_client import HttpConnection
from scripts.bench.repository import FACTS_PER_CHUNK, REPO_ID, Repository, sentence

_WARM_UP_SECONDS = 2
_READS = 9
_SEEDS = count()  # no two agents of a run send the same event ids


class Outcome(NamedTuple):
    """The throughput and the tail latency of one round of load."""

    rate: float  # requests a second
    p99: float  # seconds

    def __str__(self) -> str:
        return f"{self.rate:,.0f} requests/s, p99 {self.p99 * 1000:.0f} ms"


class Agent:
    """A simulated agent. It checks each answer, and an error ends the benchmark."""

    def __init__(
        self, number: int, connection: HttpConnection, log: list[tuple[float, float]]
    ) -> None:
        self._name, self._rng = f"agent-{number}", random.Random(next(_SEEDS))
        self._connection, self._log = connection, log

    async def read_a_segment(self, repository: Repository) -> None:
        job = await self._claim()
        chunk_ids = self._rng.sample(repository.chunk_ids, _READS)
        answer = await self._send("/v1/sync", self._report(repository.snapshot, chunk_ids))
        assert json.loads(answer)["accepted"] == _READS + 1, answer
        answer = await self._send(f"/v1/facts?repo_id={REPO_ID}&chunk_id={chunk_ids[0]}")
        assert answer.count(b'"fact_key"') == FACTS_PER_CHUNK, answer
        await self._complete(job)

    async def do_a_job(self) -> None:
        await self._complete(await self._claim())

    async def _claim(self) -> Any:
        body = f'{{"repo_id": "{REPO_ID}", "worker": "{self._name}"}}'
        job = json.loads(await self._send("/v1/jobs/claim", body))["job"]
        assert job, "the jobs have run out"
        return job

    async def _complete(self, job: Any) -> None:
        body = f'{{"lease_token": "{job["lease_token"]}"}}'
        answer = await self._send(f"/v1/jobs/{job['job_id']}/complete", body)
        assert b'"done"' in answer, answer

    def _report(self, snapshot: str, chunk_ids: list[str]) -> str:
        """Ids are random, which is the worst case for an index."""
        bits = self._rng.getrandbits
        about = [f'"chunk_id": "{each}", "content_id": "{each[::-1]}"' for each in chunk_ids]
        note = f'"finding_id": "{bits(128):032x}", "text": "{sentence(self._rng, 8)}"'
        data = [("read", f'{each}, "complete": true') for each in about]
        events = ", ".join(
            f'{{"event_id": "{bits(128):032x}", "type": "{kind}", "snapshot": "{snapshot}",'
            f' "author": "{self._name}", "data": {{{fields}}}}}'
            for kind, fields in (*data, ("finding", f"{about[0]}, {note}"))
        )
        return f'{{"repo_id": "{REPO_ID}", "events": [{events}]}}'

    async def _send(self, path: str, body: str = "") -> bytes:
        start = time.perf_counter()
        answer = await self._connection.send(path, body)
        self._log.append((start, time.perf_counter()))
        return answer


def drive(
    url: str, agents: int, seconds: float, turn: Callable[[Agent], Awaitable[None]]
) -> Outcome:
    log: list[tuple[float, float]] = []
    start = time.perf_counter() + _WARM_UP_SECONDS

    async def work(number: int) -> None:
        await asyncio.sleep(number / agents)  # or all would keep in step
        with closing(HttpConnection(url)) as connection:
            agent = Agent(number, connection, log)
            while time.perf_counter() < start + seconds:
                await turn(agent)

    async def all_work() -> None:
        await asyncio.gather(*map(work, range(agents)))

    uvloop.run(all_work())
    times = [end - begin for begin, end in log if start <= end < start + seconds]
    return Outcome(len(times) / seconds, quantiles(times, n=100)[98])
