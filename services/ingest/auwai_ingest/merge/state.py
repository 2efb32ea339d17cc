"""What the mergers of one repository share during one transaction."""

import secrets
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeVar

from auwai_adapters.database import Connection, Table
from auwai_ingest.checkpoints import Loss, advanced
from auwai_ingest.tables.reads import COVERAGE, CoverageRow, coverage_key
from auwai_ingest.tables.repos import CHANGE_FEED, REPOS, ChangeRow, RepoRow
from auwai_protocol.events import Event
from auwai_protocol.terms import ChangeKind
from auwai_protocol.words import index_words

E = TypeVar("E", bound=Event, covariant=True)
Refusals = dict[str, str]  # by event id, why a merger would not take the event


class Standing(IntEnum):
    """How an event came, from the least sure sign of whose its record is to the surest."""

    UNTOLD = 0  # to a new repository, from a caller that cannot say whether it is sending again
    COPY = 1  # from a teammate of its writer
    RESTORED = 2  # from its writer, after a loss
    FIRST_HAND = 3


class Sent(NamedTuple, Generic[E]):
    """An event, with the principal that its sender's token proved, or that a copy names."""

    event: E
    principal: str
    standing: Standing = Standing.FIRST_HAND
    restored_by: str | None = None  # the sender of a copy
    loss: Loss | None = None

    @property
    def owner(self) -> tuple[str, str]:
        return self.principal, self.event.author

    @property
    def is_copy(self) -> bool:
        return self.standing == Standing.COPY

    @property
    def may_create(self) -> bool:
        """A copy counts only after a loss."""
        return not self.is_copy or self.loss is not None


class Merge:
    """One transaction's work on a locked repository: its serials, coverage and change feed."""

    def __init__(self, db: Connection, repo: RepoRow, now: int) -> None:
        self.db = db
        self.repo_id = repo.repo_id
        self.repo = repo
        self.now = now
        self.last_serial = repo.last_serial
        self._changed: dict[tuple[ChangeKind, str], None] = {}
        self._extracted: list[str] = []
        self.readers: set[str] = set()  # whose reads it has merged
        self._marks: list[tuple[str, str | None, int, int]] = []

    def next_serial(self, count: int = 1) -> int:
        """The last of as many new serials."""
        self.last_serial += count
        return self.last_serial

    def change_repo(self, **columns: Any) -> None:
        self.repo = self.repo._replace(**columns)
        self.next_serial()

    def no_later_than_now(self, told: int | None) -> int:
        return min(told or self.now, self.now)

    def origin(self, sent: Sent[Event], created_at: int | None = None) -> dict[str, Any]:
        """The columns that say where a new finding, note, dispute, claim or plan came from."""
        return {
            "repo_id": self.repo_id,
            "serial_no": self.next_serial(),
            "snapshot": sent.event.snapshot,
            "author": sent.event.author,
            "principal": sent.principal,
            "created_at": self.no_later_than_now(created_at),
        }

    def announce(self, kind: ChangeKind, subject: str) -> None:
        """Move a subject to the end of the change feed."""
        self._changed[kind, subject] = None
        if kind == "anchors":
            self.repo = self.repo._replace(anchors_version=self.repo.anchors_version + 1)

    def announce_extracted(self, chunk_id: str) -> None:
        """The same for a chunk's extracted facts, which a puller that has the chunk can skip."""
        self._extracted.append(chunk_id)

    def mark(self, chunk_id: str, content_id: str | None, *, gain: int = 0, lose: int = 0) -> None:
        """Change a chunk's coverage flags."""
        self._marks.append((chunk_id, content_id, gain, lose))

    @property
    def marked(self) -> set[str]:
        return {mark[0] for mark in self._marks}

    def with_marks(self, stored: Mapping[str, int]) -> dict[str, int]:
        """Chunks' flags as they will be after the commit."""
        flags = dict(stored)
        for chunk_id, _, gain, lose in self._marks:
            flags[chunk_id] = flags.get(chunk_id, 0) & ~lose | gain
        return flags

    async def reindex(
        self, words: Table[Any], before: Mapping[int, str], after: Mapping[int, str]
    ) -> None:
        """Update a word index for the texts, by serial, that were added, changed or removed."""

        def rows(texts: Iterable[tuple[int, str]]) -> list[Any]:
            return sorted(
                words.record(self.repo_id, word, serial)
                for serial, text in texts
                for word in index_words(text)
            )

        await words.delete(self.db, rows(before.items() - after.items()))
        await words.add(self.db, rows(after.items() - before.items()))

    async def flush(self) -> None:
        keys = {chunk_id: coverage_key(self.repo_id, chunk_id) for chunk_id in self.marked}
        found = await COVERAGE.find(self.db, "coverage_key", keys.values())
        stored = {row.chunk_id: (row.content_id, row.flags) for row in found}
        states: dict[str, tuple[str | None, int]] = {}
        for chunk_id, content_id, gain, lose in self._marks:
            known_id, flags = states.get(chunk_id) or stored.get(chunk_id) or (None, 0)
            states[chunk_id] = known_id or content_id, flags & ~lose | gain
        changed = [
            CoverageRow(keys[chunk_id], self.repo_id, chunk_id, *state)
            for chunk_id, state in states.items()
            if state != stored.get(chunk_id)
        ]
        await COVERAGE.put(self.db, changed)
        for row in changed:
            self.announce("coverage", row.chunk_id)
        extracted = dict.fromkeys(self._extracted)
        await CHANGE_FEED.put(  # a row that an agent's fact has made is never skipped
            self.db,
            (ChangeRow(self.repo_id, "facts", it, self.next_serial(), 1) for it in extracted),
            only=["serial_no"],
        )
        await CHANGE_FEED.put(
            self.db, [ChangeRow(self.repo_id, *each, self.next_serial()) for each in self._changed]
        )


@asynccontextmanager
async def merging(db: Connection, repo_id: str) -> AsyncIterator[Merge]:
    """Lock the repository until the commit, so that replicas merge into it one at a time."""
    lock = f"WHERE repo_id = ? {db.for_update}"
    while not (locked := await REPOS.select(db, lock, [repo_id])):
        await REPOS.add(db, [RepoRow(repo_id, secrets.token_hex(8), 0)])
    locked[0].require_open()
    merge = Merge(db, locked[0], await db.now())
    if not merge.repo.secret:
        merge.repo = merge.repo._replace(secret=secrets.token_hex(16), began_at=merge.now)
    yield merge
    await merge.flush()
    if merge.last_serial != locked[0].last_serial:
        merge.repo = await advanced(db, merge.repo, merge.last_serial, merge.now)
    if merge.repo != locked[0]:
        await REPOS.put(db, [merge.repo])
