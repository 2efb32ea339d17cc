"""Looking up chunks and their text."""

from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger.connection import IN_LIST, Ledger, as_list

BYTES_PER_TOKEN = 3  # on the safe side for code, so that a segment fits its context window


class Chunk(NamedTuple):
    chunk_id: str
    content_id: str
    path: str
    start_line: int
    end_line: int
    symbol: str | None
    tokens: int

    @property
    def length(self) -> int:
        return self.end_line - self.start_line + 1


class Span(NamedTuple):
    """Lines of a file."""

    path: str
    start_line: int
    end_line: int

    def __str__(self) -> str:
        end = f"-{self.end_line}" if self.end_line != self.start_line else ""
        return f"{self.path}:{self.start_line}{end}"


def current(ledger: Ledger, where: str = "1", *values: object) -> list[Chunk]:
    """The snapshot's chunks that meet an SQL condition, in the order of their files."""
    clauses = f"FROM chunks WHERE current AND ({where}) ORDER BY path, start_line"
    return ledger.select(Chunk, clauses, *values)


def indexed_paths(ledger: Ledger) -> list[str]:
    return ledger.column("SELECT path FROM files WHERE file_id IS NOT NULL")


def under(ledger: Ledger, path: str) -> list[Chunk]:
    """The chunks of a file, or of every file below a folder."""
    if path == ".":
        return current(ledger)
    return current(ledger, "path = ? OR path > ? AND path < ?", path, path + "/", path + "0")


def overlapping(ledger: Ledger, span: Span) -> list[Chunk]:
    return current(ledger, "path = ? AND end_line >= ? AND start_line <= ?", *span)


def by_id(ledger: Ledger, chunk_ids: Iterable[str]) -> dict[str, Chunk]:
    """Those of the chunks that the snapshot has."""
    found = current(ledger, f"chunk_id {IN_LIST}", as_list(chunk_ids))
    return {chunk.chunk_id: chunk for chunk in found}


def last_known(ledger: Ledger, chunk_id: str) -> Chunk | None:
    """The chunk where it is, or where it was when it left the tree."""
    found = ledger.select(Chunk, "FROM chunks WHERE chunk_id = ?", chunk_id)
    return found[0] if found else None


def lines_of(ledger: Ledger, chunk: Chunk) -> list[str]:
    (text,) = ledger.column("SELECT text FROM contents WHERE content_id = ?", chunk.content_id)
    return str(text).split("\n")[:-1]


def lines_at(ledger: Ledger, span: Span) -> list[str]:
    """As many of the span's lines as its file has."""
    held = overlapping(ledger, span)
    lines = [line for chunk in held for line in lines_of(ledger, chunk)]
    above = held[0].start_line - 1 if held else 0
    return lines[span.start_line - 1 - above : span.end_line - above]


def whole_file(ledger: Ledger, path: str) -> Span | None:
    """None unless the file is indexed. The span of an empty file ends at line 0."""
    ends = ledger.column(
        "SELECT (SELECT MAX(end_line) FROM chunks WHERE path = ?1 AND current)"
        " FROM files WHERE path = ?1 AND file_id IS NOT NULL",
        path,
    )
    return Span(path, 1, ends[0] or 0) if ends else None
