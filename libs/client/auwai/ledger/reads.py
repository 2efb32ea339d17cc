"""Which lines were delivered to which session."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from auwai.checkout.spans import Chunk, Ranges, Span, in_chunk, merged, without
from auwai.ledger import credit, grounds, outbox, touches
from auwai.ledger.chunks import overlapping
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai.ledger.grounds import Ground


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
    confirmed: str  # JSON


class Read(NamedTuple):
    """A read with its chunk, which may have left the tree. Lines count from the chunk's first."""

    reader: Reader
    chunk: Chunk
    ranges: Ranges
    confirmed: Ranges  # by the agent's host. The others were only printed.


def get(ledger: Ledger, session: str, chunk_id: str, author: str) -> StoredRead | None:
    where = "FROM reads WHERE session = ? AND chunk_id = ? AND author = ?"
    return next(iter(ledger.select(StoredRead, where, session, chunk_id, author)), None)


def seen(ledger: Ledger, session: str, chunk: Chunk) -> Ranges:
    """What the session has had of the chunk, here or where it has moved from."""
    sql = f"SELECT ranges FROM reads WHERE session = ? AND chunk_id {IN_LIST}"
    return decoded(ledger.column(sql, session, as_list(credit.sources(ledger, chunk))))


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


def of_old_text(ledger: Ledger, session: str) -> list[Read]:
    """The session's reads of chunks that have since left the tree."""
    return _with_chunks(ledger, "session = ? AND NOT current", session)


def chunk_ids(ledger: Ledger, touched: set[Ground] | None) -> list[str]:
    """Of the chunks that have been read: by these sessions or in these files, or else of all."""
    if touched is None:
        return ledger.column("SELECT DISTINCT chunk_id FROM reads")
    return ledger.column(
        f"SELECT chunk_id FROM reads WHERE session {IN_LIST} UNION"
        f" SELECT chunk_id FROM chunks CROSS JOIN reads USING (chunk_id) WHERE path {IN_LIST}",
        *(as_list(grounds.subjects_among(touched, kind)) for kind in ("session", "path")),
    )


def count_confirmed(ledger: Ledger) -> tuple[int, int]:
    """How many reads a host has confirmed in full, and how many there are."""
    confirmed, total = ledger.run(
        "SELECT TOTAL(confirmed = ranges), COUNT(*) FROM reads"
    ).fetchone()
    return int(confirmed), total


def record(
    ledger: Ledger, reader: Reader, chunk: Chunk, lines: Ranges, *, is_confirmed: bool = False
) -> Ranges:
    """Returns those of the lines that the reader did not have yet."""
    with ledger.writing():
        earlier, ranges, confirmed = _held(ledger, reader, chunk)
        confirmed = merged(confirmed + lines * is_confirmed)
        _store(ledger, reader, chunk, earlier, merged(ranges + lines), confirmed)
    return without(lines, ranges) if ranges else lines


def take_back(ledger: Ledger, reader: Reader, chunk: Chunk, lines: Ranges) -> None:
    """Lines that were printed did not arrive. Any that arrived in another way stay."""
    earlier, ranges, confirmed = _held(ledger, reader, chunk)
    if left := without(ranges, without(lines, confirmed)):
        _store(ledger, reader, chunk, earlier, left, confirmed)
    else:
        key = reader.session, chunk.chunk_id, reader.author
        ledger.run("DELETE FROM reads WHERE session = ? AND chunk_id = ? AND author = ?", *key)
        outbox.withdraw(ledger, "read", *key)


def decoded(stored: Iterable[str]) -> Ranges:
    return merged((first, last) for ranges in stored for first, last in json.loads(ranges))


def _held(ledger: Ledger, reader: Reader, chunk: Chunk) -> tuple[StoredRead | None, Ranges, Ranges]:
    read = get(ledger, reader.session, chunk.chunk_id, reader.author)
    return (read, decoded([read.ranges]), decoded([read.confirmed])) if read else (None, [], [])


def _store(
    ledger: Ledger,
    reader: Reader,
    chunk: Chunk,
    earlier: StoredRead | None,
    ranges: Ranges,
    confirmed: Ranges,
) -> None:
    key, snapshot = (reader.session, chunk.chunk_id, reader.author), ledger.meta["snapshot"]
    sql = f"SELECT ranges FROM reads WHERE session = ? AND chunk_id {IN_LIST}"
    sources = as_list(credit.sources(ledger, chunk))
    others = ledger.column(f"{sql} AND (chunk_id, author) != (?, ?)", key[0], sources, *key[1:])
    complete = merged(decoded(others) + ranges) == [(1, chunk.length)]
    read = StoredRead(*key, json.dumps(ranges), complete, snapshot, now(), json.dumps(confirmed))
    ledger.put("reads", read)
    touches.touch(ledger, grounds.of("session", [reader.session]))
    if not earlier or (read.ranges, complete) != (earlier.ranges, earlier.complete):
        outbox.post(ledger, "read", *key)


def _with_chunks(ledger: Ledger, where: str, *values: object) -> list[Read]:
    rows = ledger.run(
        f"SELECT session, author, ranges, confirmed, {', '.join(Chunk._fields)}"
        f" FROM reads JOIN chunks USING (chunk_id) WHERE {where} ORDER BY path, start_line",
        *values,
    )
    return [
        Read(Reader(session, author), Chunk(*chunk), decoded([ranges]), decoded([confirmed]))
        for session, author, ranges, confirmed, *chunk in rows
    ]
