"""The word indexes, through which search narrows the chunks down. No term holds a quote."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.ledger.connection import Ledger, is_within

_WITHIN = is_within("?2")
_BY_TERMS = """
    SELECT chunk_id, path, score FROM (
        SELECT rowid AS serial, -bm25(chunk_terms, 3, 3, 1) AS score
        FROM chunk_terms WHERE chunk_terms MATCH ?1 {} ORDER BY score DESC LIMIT ?3
    ) CROSS JOIN chunks USING (serial)
"""


class Hit(NamedTuple):
    """A chunk that holds some of the terms that were asked for."""

    chunk_id: str
    path: str
    score: float  # BM25


class ChunkText(NamedTuple):
    """A chunk's text, and where its comments start."""

    path: str
    start_line: int
    chunk_id: str
    text: str
    comments: str  # as `Links` has them


def with_any(ledger: Ledger, terms: Iterable[str], within: str, most: int) -> Iterator[Hit]:
    return _hits(ledger, " OR ".join(f'"{term}"' for term in terms), within, most)


def with_phrase(ledger: Ledger, phrase: str, within: str, most: int) -> Iterator[Hit]:
    return _hits(ledger, f'text: "{phrase}"', within, most)


def _hits(ledger: Ledger, expression: str, within: str, most: int) -> Iterator[Hit]:
    narrowed = "" if within == "." else f"AND +rowid IN (SELECT serial FROM chunks WHERE {_WITHIN})"
    return map(Hit._make, ledger.run(_BY_TERMS.format(narrowed), expression, within, most))


def holding(ledger: Ledger, phrase: str, exact_text: str) -> Iterator[ChunkText]:
    """The chunks that have a text, given its terms too."""
    rows = ledger.run(
        """SELECT chunks.path, start_line, chunk_id, contents.text, comments FROM chunk_terms
        CROSS JOIN chunks ON serial = chunk_terms.rowid JOIN contents USING (content_id)
        JOIN links USING (serial) WHERE chunk_terms MATCH ? AND instr(contents.text, ?)""",
        *(f'text: "{phrase}"', exact_text),
    )
    return map(ChunkText._make, rows)


def files_holding(ledger: Ledger, phrase: str, exact_text: str) -> list[str]:
    """The files that have a text, given its terms too, if it has any."""
    narrowed = "AND serial IN (SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ?2)"
    return ledger.column(
        f"""SELECT DISTINCT path FROM chunks CROSS JOIN contents USING (content_id)
        WHERE current {narrowed if phrase else "AND ?2 != ''"} AND instr(text, ?1) ORDER BY path""",
        *(exact_text, f'text: "{phrase}"'),
    )


def has_file_with(ledger: Ledger, path_term: str, text_term: str) -> bool:
    sql = "SELECT 1 FROM chunk_terms WHERE chunk_terms MATCH ?"
    return bool(ledger.column(sql, f'path: "{path_term}" AND text: "{text_term}"'))


def of_chunk(ledger: Ledger, chunk_id: str) -> tuple[Chunk, str, str]:
    """The chunk, the terms of the names that it defines, and those of its text."""
    names, text, *fields = ledger.run(
        f"SELECT names, text, {', '.join(f'chunks.{name}' for name in Chunk._fields)}"
        " FROM chunks CROSS JOIN chunk_terms ON chunk_terms.rowid = serial WHERE chunk_id = ?",
        chunk_id,
    ).fetchone()
    return Chunk(*fields), names, text


def of_file(ledger: Ledger, path: str) -> tuple[str, int]:
    """The terms of the file's text, and its size in tokens."""
    text, tokens = ledger.run(
        "SELECT group_concat(text, ' '), SUM(tokens) FROM chunks"
        " CROSS JOIN chunk_terms ON chunk_terms.rowid = serial WHERE chunks.path = ?",
        path,
    ).fetchone()
    return text, tokens


def frequency(ledger: Ledger, term: str) -> int:
    """How many chunks have the term."""
    return int(sum(ledger.column("SELECT doc FROM term_counts WHERE term = ?", term)))


def completions(ledger: Ledger, start: str, most: int) -> dict[str, int]:
    """The most frequent longer terms, each with its frequency."""
    sql = "SELECT term, doc FROM term_counts WHERE term > ? AND term < ? ORDER BY doc DESC LIMIT ?"
    return dict(ledger.run(sql, start, start + "\U0010ffff", most))
