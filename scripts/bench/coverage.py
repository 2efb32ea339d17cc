"""Whether a team's coverage and its map take longer at ten times Django's size, while it works."""

import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from scripts.bench.http_client import HttpConnection, over_connection
from scripts.bench.report import Figure
from scripts.bench.repository import CHUNKS, REPO_ID, PartlyRead, Repository
from scripts.bench.serving import served

SAMPLES = 30

_READS = 9
_VIEWS = {"coverage": "", "the map's first level": "size"}
_COLD = "every file, first time"  # which a process pays once for a repository


class Watcher:
    """Times the first request after each change to a repository, and one after none."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self._chance = repository, random.Random(len(repository.chunk_ids))
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def sample(self, connection: HttpConnection) -> None:
        repository = self._repository
        if not self.seconds:
            await self._time(connection, _COLD, "file")
        for view, by in _VIEWS.items():
            await repository.read(connection, self._chance.sample(repository.chunk_ids, _READS))
            await self._time(connection, f"{view}, after {_READS} reads", by)
            await repository.edit(connection, self._chance)
            await self._time(connection, f"{view}, after an edit", by)
            await self._time(connection, f"{view}, unchanged", by)

    async def _time(self, connection: HttpConnection, name: str, by: str) -> None:
        start = time.perf_counter()
        answer = await connection.send(f"/v1/coverage?repo_id={REPO_ID}&by={by}")
        self.seconds[name].append(time.perf_counter() - start)
        told = json.loads(answer)
        assert told["total_chunks"] == len(self._repository.chunk_ids), told["total_chunks"]
        assert told["snapshot"] == self._repository.snapshot, told["snapshot"]


def target_of(name: str) -> float | None:
    return None if name == _COLD else 2


def measure(scratch: Path, database: str) -> Iterator[Figure]:
    """The two services take turns, so that the machine's drift is the same for both."""
    with served(scratch, f"{database}+db") as one, served(scratch, f"{database}+db") as ten:
        watchers = {}
        for service, repository in ((one, PartlyRead(CHUNKS)), (ten, PartlyRead(10 * CHUNKS))):
            over_connection(service.url, repository.publish)
            watchers[service.url] = Watcher(repository)
        for _ in range(SAMPLES):
            for url, watcher in watchers.items():
                over_connection(url, watcher.sample)
        small, large = (watcher.seconds for watcher in watchers.values())
        for name in small:
            before, after = median(small[name]), median(large[name])
            detail = f"{before * 1000:.1f} ms, then {after * 1000:.1f} ms"
            yield Figure(f"{database}: {name}", after / before, "x", detail, None, target_of(name))
        yield ten.memory()
