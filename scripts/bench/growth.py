"""Whether a request takes longer in a database that is ten times as full."""

import asyncio
import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from auwai_adapters.database import driver_for, open_database
from auwai_adapters.queues import JobRecord
from auwai_adapters.queues.db import DatabaseQueue
from auwai_protocol import ids, limits
from auwai_protocol.slices import slices
from scripts.bench import coverage
from scripts.bench.http_client import HttpConnection, over_connection
from scripts.bench.report import Figure
from scripts.bench.repository import FACTS_PER_CHUNK, REPO_ID, Repository, create_jobs, rare_word
from scripts.bench.serving import Served, served

_YARDSTICK = "health"  # a request that reaches the database, and no table that grows
_SMALL, _LARGE = 100_000, 1_000_000
_SAMPLES = 300


async def _add_finished_jobs(url: str, numbers: range) -> None:
    """Straight into the queue, since no route makes a job that has ended."""
    ended = JobRecord("", REPO_ID, "fullread", None, None, "{}", 0, 1, status="done", live=0)
    async with open_database(driver_for(url)) as database:
        for piece in slices(numbers, limits.JOBS_PER_REQUEST):
            jobs = [ended._replace(job_id=ids.digest("job", number)) for number in piece]
            await DatabaseQueue(database).create(jobs)


async def _timings(repository: Repository, connection: HttpConnection) -> dict[str, float]:
    """The median seconds of each kind of request, sent one at a time."""
    seconds = defaultdict(list)

    async def timed(name: str, path: str, body: str = "") -> bytes:
        start = time.perf_counter()
        answer = await connection.send(path, body)
        seconds[name].append(time.perf_counter() - start)
        return answer

    await create_jobs(connection, _SAMPLES)
    claim = json.dumps({"repo_id": REPO_ID, "worker": "lone"})
    for chunk_id in random.Random(0).sample(repository.chunk_ids, _SAMPLES):
        for name, query, expected in (
            ("search for a rare word", f"query={rare_word(chunk_id)}", FACTS_PER_CHUNK),
            ("search for common words", "query=cache+retry&limit=10", 10),
            ("one chunk's facts", f"chunk_id={chunk_id}", FACTS_PER_CHUNK),
        ):
            answer = await timed(name, f"/v1/facts?repo_id={REPO_ID}&{query}")
            assert answer.count(b'"fact_key"') == expected, answer
        await timed(_YARDSTICK, "/health")
        job = json.loads(await timed("claim", "/v1/jobs/claim", claim))["job"]
        await connection.call(
            f"/v1/jobs/{job['job_id']}/complete", {"lease_token": job["lease_token"]}
        )
    watcher = coverage.Watcher(repository)
    for _ in range(coverage.SAMPLES):
        await watcher.sample(connection)
    seconds |= watcher.seconds
    return {name: median(each) for name, each in seconds.items()}


def _grown(service: Served, before: int, after: int) -> dict[str, float]:
    repository = Repository(after // FACTS_PER_CHUNK)
    over_connection(service.url, repository.publish)
    asyncio.run(_add_finished_jobs(service.environment["AUWAI_DATABASE"], range(before, after)))
    return over_connection(service.url, partial(_timings, repository))


def measure(scratch: Path, database: str) -> Iterator[Figure]:
    with served(scratch, f"{database}+db") as service:
        small, large = _grown(service, 0, _SMALL), _grown(service, _SMALL, _LARGE)
        drift = large.pop(_YARDSTICK) / small.pop(_YARDSTICK)  # of the machine, in those minutes
        for name in small:
            detail = (
                f"{small[name] * 1000:.1f} ms, then {large[name] * 1000:.1f} ms; drift {drift:.2f}"
            )
            target = coverage.target_of(name)
            yield Figure(
                f"{database}: {name}", large[name] / small[name] / drift, "x", detail, None, target
            )
        yield service.memory()
