"""What the mergers of one repository share during one transaction."""

import secrets
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from auwai_adapters.database import Connection, Table
from auwai_ingest.tables import (
    CHANGE_FEED,
    COVERAGE,
    REPOS,
    ChangeRow,
    CoverageRow,
    RepoRow,
    WordRow,
    coverage_key,
)
from auwai_protocol.events import Event
from auwai_protocol.terms import ChangeKind
from auwai_protocol.words import index_words

E = TypeVar("E", covariant=True)
Refusals = dict[str, str]  # by event id, why a merger would not take the event


class Sent(NamedTuple, Generic[E]):
    """An event, with the principal that its sender's token proved."""

    event: E
    principal: str


class Merge:
    """One transaction's work on a locked repository: its serials, coverage and change feed."""

    def __init__(self, db: Connection, repo: RepoRow, now: int) -> None:
        self.db = db
        self.repo_id = repo.repo_id
        self.history = repo.history
        self.now = now
        self.last_serial = repo.last_serial
        self._changed: dict[tuple[ChangeKind, str], None] = {}
        self.readers: set[str] = set()  # whose reads it has merged
        self._marks: list[tuple[str, str | None, int, int]] = []

    def next_serial(self) -> int:
        self.last_serial += 1
        return self.last_serial

    def origin(self, event: Event, principal: str) -> dict[str, Any]:
        """The columns that say where a new finding, note, dispute, claim or plan came from."""
        return {
            "repo_id": self.repo_id,
            "serial_no": self.next_serial(),
            "snapshot": event.snapshot,
            "author": event.author,
            "principal": principal,
            "created_at": self.now,
        }

    def announce(self, kind: ChangeKind, subject: str) -> None:
        """Move a subject to the end of the change feed."""
        self._changed[kind, subject] = None

    def mark(self, chunk_id: str, content_id: str | None, *, gain: int = 0, lose: int = 0) -> None:
        """Change a chunk's coverage flags."""
        self._marks.append((chunk_id, content_id, gain, lose))

    @property
    def marked(self) -> set[str]:
        return {chunk_id for chunk_id, *_ in self._marks}

    def with_marks(self, stored: Mapping[str, int]) -> dict[str, int]:
        """Chunks' flags as they will be after the commit."""
        flags = dict(stored)
        for chunk_id, _, gain, lose in self._marks:
            flags[chunk_id] = flags.get(chunk_id, 0) & ~lose | gain
        return flags

    async def reindex(
        self, words: Table[WordRow], before: Mapping[int, str], after: Mapping[int, str]
    ) -> None:
        """Update a word index for the texts, by serial, that were added, changed or removed."""

        def rows(texts: Iterable[tuple[int, str]]) -> list[WordRow]:
            return sorted(
                WordRow(self.repo_id, word, serial)
                for serial, text in texts
                for word in index_words(text)
            )

        await words.delete(self.db, rows(before.items() - after.items()))
        await words.add(self.db, rows(after.items() - before.items()))

    async def flush(self) -> None:
        keys = {chunk_id: coverage_key(self.repo_id, chunk_id) for chunk_id, *_ in self._marks}
        found = await COVERAGE.find(self.db, "coverage_key", keys.values())
        stored = {row.chunk_id: row for row in found}
        rows = dict(stored)
        for chunk_id, content_id, gain, lose in self._marks:
            row = rows.get(chunk_id) or CoverageRow(keys[chunk_id], self.repo_id, chunk_id, None, 0)
            state = row.content_id or content_id, row.flags & ~lose | gain
            rows[chunk_id] = row if state == row[3:] else CoverageRow(*row[:3], *state)
        changed = [row for row in rows.values() if row != stored.get(row.chunk_id)]
        await COVERAGE.put(self.db, changed)
        for row in changed:
            self.announce("coverage", row.chunk_id)
        await CHANGE_FEED.put(
            self.db, [ChangeRow(self.repo_id, *each, self.next_serial()) for each in self._changed]
        )


@asynccontextmanager
async def merging(db: Connection, repo_id: str) -> AsyncIterator[Merge]:
    """Lock the repository until the commit, so that replicas merge into it one at a time."""
    lock = f"WHERE repo_id = ? {db.for_update}"
    while not (locked := await REPOS.select(db, lock, [repo_id])):
        await REPOS.add(db, [RepoRow(repo_id, secrets.token_hex(8), 0)])
    merge = Merge(db, locked[0], await db.now())
    yield merge
    await merge.flush()
    if merge.last_serial != locked[0].last_serial:
        await REPOS.put(db, [locked[0]._replace(last_serial=merge.last_serial)])
