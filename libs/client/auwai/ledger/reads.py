"""Which lines were delivered to which session."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger import outbox
from auwai.ledger.chunks import Chunk, Span, overlapping
from auwai.ledger.connection import Ledger, now

Ranges = list[tuple[int, int]]  # first and last lines, in order, with gaps between them


class Reader(NamedTuple):
    session: str
    author: str


class Read(NamedTuple):
    session: str
    chunk_id: str
    author: str
    ranges: str  # JSON
    complete: bool  # between all the session's authors
    snapshot: str
    read_at: int


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    result: Ranges = []
    for first, last in sorted(ranges):
        if result and first <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(last, result[-1][1])
        else:
            result.append((first, last))
    return result


def _decoded(stored: Iterable[str]) -> Ranges:
    return merged((first, last) for ranges in stored for first, last in json.loads(ranges))


def in_file(chunk: Chunk, ranges: Ranges) -> list[Span]:
    above = chunk.start_line - 1
    return [Span(chunk.path, above + first, above + last) for first, last in ranges]


def in_chunk(chunk: Chunk, span: Span) -> tuple[int, int]:
    """The part of the span that lies in the chunk, counted from the chunk's first line."""
    above = chunk.start_line - 1
    return max(span.start_line - above, 1), min(span.end_line - above, chunk.length)


def seen(ledger: Ledger, session: str, chunk: Chunk) -> Ranges:
    """What the session has had of the chunk, here or at a path that the chunk has left."""
    return _decoded(
        ledger.column(
            "SELECT ranges FROM chunks CROSS JOIN reads USING (chunk_id)"
            " WHERE session = ? AND content_id = ? AND (chunk_id = ? OR NOT current)",
            *(session, chunk.content_id, chunk.chunk_id),
        )
    )


def has_seen(ledger: Ledger, session: str, span: Span) -> bool:
    for chunk in overlapping(ledger, span):
        ranges = seen(ledger, session, chunk)
        if merged([*ranges, in_chunk(chunk, span)]) != ranges:
            return False
    return True


def completes(ledger: Ledger, session: str, chunk: Chunk, span: Span) -> bool:
    """Whether the session has the whole chunk once it has had `span`."""
    return merged([*seen(ledger, session, chunk), in_chunk(chunk, span)]) == [(1, chunk.length)]


def history(ledger: Ledger, where: str, *values: object) -> list[tuple[Reader, Chunk, Ranges]]:
    """Reads that meet an SQL condition on `reads` and `chunks`, in the order of their files."""
    rows = ledger.run(
        f"SELECT session, author, ranges, {', '.join(Chunk._fields)}"
        f" FROM reads JOIN chunks USING (chunk_id) WHERE {where} ORDER BY path, start_line",
        *values,
    )
    return [(Reader(*row[:2]), Chunk(*row[3:]), _decoded([row[2]])) for row in rows]


def record(ledger: Ledger, reader: Reader, chunk: Chunk, span: Span) -> None:
    key = reader.session, chunk.chunk_id, reader.author
    with ledger.writing():
        where = "FROM reads WHERE session = ? AND chunk_id = ? AND author = ?"
        earlier = ledger.select(Read, where, *key)
        ranges = merged([*_decoded(read.ranges for read in earlier), in_chunk(chunk, span)])
        complete = completes(ledger, reader.session, chunk, span)
        ledger.put(
            "reads", Read(*key, json.dumps(ranges), complete, ledger.meta["snapshot"], now())
        )
        if not earlier or complete != earlier[0].complete:
            outbox.post(ledger, "read", *key)
