"""Chunks and their text. Lists hold the snapshot's chunks in the order of their files."""

from collections.abc import Iterable, Iterator

from auwai.checkout.spans import Chunk, Span
from auwai.ledger.connection import IN_LIST, Ledger, as_list, in_folder, starts_with


def _current(ledger: Ledger, where: str, *values: object) -> list[Chunk]:
    clauses = f"FROM chunks WHERE current AND ({where}) ORDER BY path, start_line"
    return ledger.select(Chunk, clauses, *values)


def current(ledger: Ledger) -> list[Chunk]:
    return _current(ledger, "1")


def count(ledger: Ledger) -> int:
    return int(ledger.column("SELECT COUNT(*) FROM links")[0])  # which has only current chunks


def of_files(ledger: Ledger, paths: Iterable[str]) -> list[Chunk]:
    return _current(ledger, f"path {IN_LIST}", as_list(paths))


def under(ledger: Ledger, path: str) -> list[Chunk]:
    """The chunks of a file, or of every file below a folder."""
    return current(ledger) if path == "." else _current(ledger, in_folder("path", "?1"), path)


def overlapping(ledger: Ledger, span: Span) -> list[Chunk]:
    return _current(ledger, "path = ? AND end_line >= ? AND start_line <= ?", *span)


def with_content(ledger: Ledger, content_id: str | None, since: int = -1) -> list[Chunk]:
    """`since` leaves out the chunks that were in the tree by that index run."""
    return _current(ledger, "content_id = ? AND since > ?", content_id, since)


def arrived_in(ledger: Ledger, path: str, since: int) -> list[Chunk]:
    """The file's chunks that entered the tree after an index run."""
    return _current(ledger, "path = ? AND since > ?", path, since)


def arrived_outside(ledger: Ledger, path: str, since: int, text: str) -> list[Chunk]:
    """The same, of the other files that some text has arrived in."""
    having = """SELECT path FROM chunks JOIN contents USING (content_id)
        WHERE current AND path != ?1 AND since > ?2 AND instr(unpacked(code), ?3)"""
    return _current(ledger, f"since > ?2 AND path IN ({having})", path, since, text)


def arrival(ledger: Ledger, chunk_id: str | None) -> int:
    """The index run in which the chunk last entered the tree, or 0 if it never has."""
    return int(max(ledger.column("SELECT since FROM chunks WHERE chunk_id = ?", chunk_id) or [0]))


def by_id(ledger: Ledger, chunk_ids: Iterable[str]) -> dict[str, Chunk]:
    """Those of the chunks that the snapshot has."""
    found = _current(ledger, f"chunk_id {IN_LIST}", as_list(chunk_ids))
    return {chunk.chunk_id: chunk for chunk in found}


def by_id_prefix(ledger: Ledger, prefix: str) -> dict[str, Chunk]:
    """Also chunks that have left the tree."""
    found = ledger.select(Chunk, f"FROM chunks WHERE {starts_with('chunk_id', '?1')}", prefix)
    return {chunk.chunk_id: chunk for chunk in found}


def last_known(ledger: Ledger, chunk_id: str) -> Chunk | None:
    """The chunk where it is, or where it was when it left the tree."""
    return next(iter(ledger.select(Chunk, "FROM chunks WHERE chunk_id = ?", chunk_id)), None)


def lines_of(ledger: Ledger, chunk: Chunk) -> list[str]:
    sql = "SELECT unpacked(code) FROM contents WHERE content_id = ?"
    (text,) = ledger.column(sql, chunk.content_id)
    return str(text).split("\n")[:-1]


def lines_at(ledger: Ledger, span: Span) -> list[str]:
    """As many of the span's lines as its file has."""
    held = overlapping(ledger, span)
    lines = [line for chunk in held for line in lines_of(ledger, chunk)]
    above = held[0].start_line - 1 if held else 0
    return lines[span.start_line - 1 - above : span.end_line - above]


def text_of(ledger: Ledger, path: str) -> str:
    """The whole of a file, as it is indexed."""
    sql = """SELECT unpacked(code) FROM chunks JOIN contents USING (content_id)
        WHERE current AND path = ? ORDER BY start_line"""
    return "".join(ledger.column(sql, path))


def commented(ledger: Ledger, path: str) -> Iterator[tuple[str, str]]:
    """The text of each of a file's chunks, and its comments as `Links` has them."""
    sql = """SELECT unpacked(code), comments FROM chunks JOIN contents USING (content_id)
        JOIN links USING (serial) WHERE current AND path = ? ORDER BY start_line"""
    return ledger.run(sql, path)


def texts(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """The id and the text of every chunk of the snapshot."""
    return ledger.run(
        "SELECT chunk_id, unpacked(code) FROM chunks JOIN contents USING (content_id) WHERE current"
    )


def whole_file(ledger: Ledger, path: str) -> Span | None:
    """None unless the file is indexed. The span of an empty file ends at line 0."""
    ends = ledger.column(
        "SELECT (SELECT MAX(end_line) FROM chunks WHERE path = ?1 AND current)"
        " FROM files WHERE path = ?1 AND file_id IS NOT NULL",
        path,
    )
    return Span(path, 1, ends[0] or 0) if ends else None


def file_with_most_of(ledger: Ledger, path: str, since: int) -> str | None:
    """The file that has taken most of another's text, after an index run."""
    found = ledger.column(
        "SELECT new.path FROM chunks old JOIN chunks new USING (content_id)"
        " WHERE old.path = ? AND new.current AND new.since > max(old.since, ?)"
        " GROUP BY new.path ORDER BY SUM(new.tokens) DESC LIMIT 1",
        *(path, since),
    )
    return next(iter(found), None)
