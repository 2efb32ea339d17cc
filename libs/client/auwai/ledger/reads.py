"""Which lines were delivered to which session."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from auwai.checkout.spans import Chunk, Ranges, Span, in_chunk, merged
from auwai.ledger import credit, outbox
from auwai.ledger.chunks import overlapping
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now


class Reader(NamedTuple):
    """Who was given some lines."""

    session: str
    author: str


class StoredRead(NamedTuple):
    """All that one author has had of one chunk in one session."""

    session: str
    chunk_id: str
    author: str
    ranges: str  # JSON
    complete: bool  # between all the session's authors
    snapshot: str
    read_at: int


class Read(NamedTuple):
    """A read with its chunk, which may have left the tree. Lines count from the chunk's first."""

    reader: Reader
    chunk: Chunk
    ranges: Ranges


def get(ledger: Ledger, session: str, chunk_id: str, author: str) -> StoredRead | None:
    where = "FROM reads WHERE session = ? AND chunk_id = ? AND author = ?"
    return next(iter(ledger.select(StoredRead, where, session, chunk_id, author)), None)


def seen(ledger: Ledger, session: str, chunk: Chunk) -> Ranges:
    """What the session has had of the chunk, here or where it has moved from."""
    sql = f"SELECT ranges FROM reads WHERE session = ? AND chunk_id {IN_LIST}"
    return _decoded(ledger.column(sql, session, as_list(credit.sources(ledger, chunk))))


def has_seen(ledger: Ledger, session: str, span: Span) -> bool:
    for chunk in overlapping(ledger, span):
        ranges = seen(ledger, session, chunk)
        if merged([*ranges, in_chunk(chunk, span)]) != ranges:
            return False
    return True


def completes(ledger: Ledger, session: str, chunk: Chunk, span: Span) -> bool:
    """Whether the session has the whole chunk once it has had `span`."""
    return merged([*seen(ledger, session, chunk), in_chunk(chunk, span)]) == [(1, chunk.length)]


def every(ledger: Ledger) -> list[Read]:
    return _with_chunks(ledger, "1")


def of_session(ledger: Ledger, session: str) -> list[Read]:
    return _with_chunks(ledger, "session = ?", session)


def of_chunks(ledger: Ledger, chunk_ids: Iterable[str]) -> list[Read]:
    return _with_chunks(ledger, f"chunk_id {IN_LIST}", as_list(chunk_ids))


def of_old_text(ledger: Ledger, session: str, path: str) -> list[Read]:
    """The session's reads of chunks that have since left the file."""
    return _with_chunks(ledger, "session = ? AND path = ? AND NOT current", session, path)


def record(ledger: Ledger, reader: Reader, chunk: Chunk, span: Span) -> None:
    key = reader.session, chunk.chunk_id, reader.author
    with ledger.writing():
        earlier = get(ledger, *key)
        ranges = merged([*_decoded([earlier.ranges] if earlier else []), in_chunk(chunk, span)])
        complete = completes(ledger, reader.session, chunk, span)
        snapshot = ledger.meta["snapshot"]
        ledger.put("reads", StoredRead(*key, json.dumps(ranges), complete, snapshot, now()))
        if not earlier or complete != earlier.complete:
            outbox.post(ledger, "read", *key)


def record_span(ledger: Ledger, reader: Reader, span: Span) -> None:
    for chunk in overlapping(ledger, span):
        record(ledger, reader, chunk, span)


def _decoded(stored: Iterable[str]) -> Ranges:
    return merged((first, last) for ranges in stored for first, last in json.loads(ranges))


def _with_chunks(ledger: Ledger, where: str, *values: object) -> list[Read]:
    rows = ledger.run(
        f"SELECT session, author, ranges, {', '.join(Chunk._fields)}"
        f" FROM reads JOIN chunks USING (chunk_id) WHERE {where} ORDER BY path, start_line",
        *values,
    )
    return [Read(Reader(*row[:2]), Chunk(*row[3:]), _decoded([row[2]])) for row in rows]
