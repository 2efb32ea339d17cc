"""A made-up repository, with ids and facts of the sizes that real ones have."""

import random
from collections.abc import Iterator
from typing import Any

from auwai_protocol import ids, limits
from auwai_protocol.slices import slices
from scripts.bench.http_client import HttpConnection

REPO_ID = "example.com/acme/telemetry"
FACTS_PER_CHUNK = 8
CHUNKS = 12_500  # about as many as Django has

_CHUNKS_PER_FILE = 4
_READ_SHARE, _FINDING_SHARE = 0.6, 0.02
_FILES_PER_PART = 500
_EVENTS_PER_REQUEST = 200
_LABELS = {"commit": "0" * 40, "dirty": False, "default_branch": True}
_WORDS = """account batch cache client config cursor driver event field filter header index key
    limit load lock merge model name order parse path query queue read record render request retry
    save schema session store stream table update user value view write""".split()  # noqa: SIM905


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words))


def rare_word(chunk_id: str) -> str:
    """What the facts of this chunk alone hold."""
    return chunk_id[:10]


class Repository:
    """A made-up repository. A larger one begins with the chunks of a smaller one."""

    def __init__(self, chunks: int = CHUNKS) -> None:
        self.chunk_ids = [ids.digest("chunk", number) for number in range(chunks)]
        self._files = {
            f"src/part{number // 20}/module{number}.py": chunk_ids
            for number, chunk_ids in enumerate(slices(self.chunk_ids, _CHUNKS_PER_FILE))
        }
        self._file_ids = {path: ids.file_id(path, held) for path, held in self._files.items()}
        self.snapshot = ids.snapshot_id(self._file_ids)

    async def publish(self, connection: HttpConnection) -> None:
        manifest = ([part] for part in self._manifest())
        for events in (*manifest, *slices(self._facts(), _EVENTS_PER_REQUEST)):
            await _sync(connection, events)

    async def read(self, connection: HttpConnection, chunk_ids: list[str]) -> None:
        await _sync(connection, list(map(self._read, chunk_ids)))

    async def edit(self, connection: HttpConnection, chance: random.Random) -> None:
        """Publish the default branch's next snapshot, in which one chunk is another."""
        path, base = chance.choice(list(self._files)), self.snapshot
        chunk_ids = self._files[path] = [ids.digest(base), *self._files[path][1:]]
        self._file_ids[path] = ids.file_id(path, chunk_ids)
        self.snapshot = ids.snapshot_id(self._file_ids)
        about = {"chunker_version": 1, "labels": _LABELS, "base": base}
        data = about | {"files": [_described(path, chunk_ids)]}
        await _sync(connection, [self._event("snapshot", self.snapshot, data)])

    def _read(self, chunk_id: str) -> dict[str, Any]:
        about = {"chunk_id": chunk_id, "content_id": chunk_id[::-1], "complete": True}
        return self._event("read", ("read", chunk_id), about)

    def _event(self, kind: str, subject: object, data: dict[str, Any]) -> dict[str, Any]:
        envelope = {"event_id": ids.digest(subject), "snapshot": self.snapshot, "author": "lead"}
        return envelope | {"type": kind, "data": data}

    def _manifest(self) -> Iterator[dict[str, Any]]:
        parts = list(slices(self._files.items(), _FILES_PER_PART))
        for part, files in enumerate(parts, 1):
            placed = [_described(*each) for each in files]
            about = {"chunker_version": 1, "labels": _LABELS, "part": part, "parts": len(parts)}
            yield self._event("snapshot", (self.snapshot, part), about | {"files": placed})

    def _facts(self) -> Iterator[dict[str, Any]]:
        chance = random.Random(0)
        for path, chunk_ids in self._files.items():
            for chunk_id in chunk_ids:
                facts = [
                    {
                        "fact_key": ids.digest(chunk_id, line),
                        "kind": "function",
                        "text": f"{rare_word(chunk_id)}_{line}(): {sentence(chance, 5)}",
                        "start_line": line,
                        "end_line": line + 4,
                    }
                    for line in range(1, 5 * FACTS_PER_CHUNK, 5)
                ]
                about = {"chunk_id": chunk_id, "content_id": chunk_id[::-1], "path": path}
                yield self._event(
                    "facts", chunk_id, about | {"source": "extractor", "facts": facts}
                )


class PartlyRead(Repository):
    """One with reads and findings in place of facts, which are slow to send."""

    def _facts(self) -> Iterator[dict[str, Any]]:
        chance = random.Random(0)
        for chunk_id in self.chunk_ids:
            if chance.random() < _READ_SHARE:
                yield self._read(chunk_id)
            if chance.random() < _FINDING_SHARE:
                about = {"chunk_id": chunk_id, "content_id": chunk_id[::-1]}
                found = {"finding_id": chunk_id, "text": "It is slow."}
                yield self._event("finding", ("finding", chunk_id), about | found)


async def _sync(connection: HttpConnection, events: list[dict[str, Any]]) -> None:
    answer = await connection.call("/v1/sync", {"repo_id": REPO_ID, "events": events})
    assert answer["rejected"] == [], answer


def _described(path: str, chunk_ids: list[str]) -> dict[str, Any]:
    return {"path": path, "chunks": [_placed(*each) for each in enumerate(chunk_ids)]}


def _placed(place: int, chunk_id: str) -> dict[str, Any]:
    lines = {"start_line": 40 * place + 1, "end_line": 40 * place + 40}
    return {"chunk_id": chunk_id, "content_id": chunk_id[::-1], "tokens": 500, **lines}


async def create_jobs(connection: HttpConnection, count: int) -> None:
    for numbers in slices(range(count), limits.JOBS_PER_REQUEST):
        jobs = [{"kind": "fullread", "payload": {"segment": f"read-{n}"}} for n in numbers]
        await connection.call("/v1/jobs", {"repo_id": REPO_ID, "jobs": jobs})
