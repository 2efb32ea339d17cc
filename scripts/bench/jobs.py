"""Claims and completions over HTTP, beside PgQueuer on the same PostgreSQL."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Job, Queries, QueueManager
from pgqueuer.types import QueueExecutionMode

from scripts.bench.agents import Agent, drive
from scripts.bench.http_client import over_connection
from scripts.bench.report import Figure
from scripts.bench.repository import create_jobs
from scripts.bench.serving import served

_WORKERS, _ROUNDS, _SECONDS = 64, 3, 5
_JOBS_PER_ROUND = 40_000
_PEER_FETCHES = 2000


async def _peer_rate(url: str, batch_size: int) -> float:
    """Jobs a second, for a consumer in this process whose jobs do nothing."""
    connection = await asyncpg.connect(url)
    queries, jobs = Queries(AsyncpgDriver(connection)), _PEER_FETCHES * batch_size
    await queries.install()
    try:
        await queries.enqueue(["segment"] * jobs, [b"{}"] * jobs, [0] * jobs)
        await connection.execute("ANALYZE pgqueuer")
        consumer = QueueManager(queries)

        @consumer.entrypoint("segment")
        async def do_nothing(job: Job) -> None:
            pass

        start = time.perf_counter()
        await consumer.run(
            batch_size=batch_size, mode=QueueExecutionMode.drain, max_concurrent_tasks=_WORKERS
        )
        return jobs / (time.perf_counter() - start)
    finally:
        await queries.uninstall()
        await connection.close()


def measure(scratch: Path) -> Iterator[Figure]:
    rounds = []
    with served(scratch, "postgresql+db") as service:
        for _ in range(_ROUNDS):
            over_connection(service.url, partial(create_jobs, count=_JOBS_PER_ROUND))
            own = drive(service.url, _WORKERS, _SECONDS, Agent.do_a_job).rate / 2
            url = service.environment["AUWAI_DATABASE"]
            rounds.append([own, *(uvloop.run(_peer_rate(url, size)) for size in (1, 10))])
        own, *peer = map(median, zip(*rounds, strict=True))
        for size, rate, target in zip((1, 10), peer, (2, None), strict=True):
            name, detail = f"Against PgQueuer, batch_size={size}", f"{own:,.0f} and {rate:,.0f}"
            yield Figure(name, own / rate, "x", f"{detail} jobs/s", at_least=target)
        yield service.memory()
