"""The word indexes, through which search narrows the chunks down. No term holds a quote."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.ledger.connection import IN_LIST, Ledger, as_list, is_within
from auwai.ledger.packing import packed

_INDEXED = "rowid, path, names, text"
_STORED = "serial, of_path, of_names, unpacked(of_text)"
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


def store(ledger: Ledger, rows: Sequence[tuple[int, str, str, str]]) -> None:
    """Each row has a chunk's serial and its `Terms`."""
    ledger.run_many(f"INSERT INTO chunk_terms ({_INDEXED}) VALUES (?, ?, ?, ?)", rows)
    ledger.run_many(
        "INSERT INTO terms VALUES (?, ?, ?, ?)", ((*row[:3], packed(row[3])) for row in rows)
    )


def forget(ledger: Ledger, serials: Iterable[int]) -> None:
    """The index keeps no text, so it has to be told what it was given."""
    listed = as_list(serials)
    ledger.run(
        f"INSERT INTO chunk_terms (chunk_terms, {_INDEXED})"
        f" SELECT 'delete', {_STORED} FROM terms WHERE serial {IN_LIST}",
        listed,
    )
    ledger.run(f"DELETE FROM terms WHERE serial {IN_LIST}", listed)


def stored(ledger: Ledger) -> Iterator[tuple[int, str, str, str]]:
    return ledger.run(f"SELECT {_STORED} FROM terms")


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
        """SELECT chunks.path, start_line, chunk_id, unpacked(code), comments FROM chunk_terms
        CROSS JOIN chunks ON serial = chunk_terms.rowid JOIN contents USING (content_id)
        JOIN links USING (serial) WHERE chunk_terms MATCH ? AND instr(unpacked(code), ?)""",
        *(f'text: "{phrase}"', exact_text),
    )
    return map(ChunkText._make, rows)


def files_holding(ledger: Ledger, phrase: str, exact_text: str) -> list[str]:
    """The files that have a text, given its terms too, if it has any."""
    narrowed = "AND serial IN (SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ?2)"
    return ledger.column(
        f"""SELECT DISTINCT path FROM chunks CROSS JOIN contents USING (content_id)
        WHERE current {narrowed if phrase else "AND ?2 != ''"}
        AND instr(unpacked(code), ?1) ORDER BY path""",
        *(exact_text, f'text: "{phrase}"'),
    )


def has_file_with(ledger: Ledger, path_term: str, text_term: str) -> bool:
    sql = "SELECT 1 FROM chunk_terms WHERE chunk_terms MATCH ?"
    return bool(ledger.column(sql, f'path: "{path_term}" AND text: "{text_term}"'))


def of_chunk(ledger: Ledger, chunk_id: str) -> tuple[Chunk, str, str]:
    """The chunk, the terms of the names that it defines, and those of its text."""
    names, text, *fields = ledger.run(
        f"SELECT of_names, unpacked(of_text), {', '.join(Chunk._fields)}"
        " FROM chunks CROSS JOIN terms USING (serial) WHERE chunk_id = ?",
        chunk_id,
    ).fetchone()
    return Chunk(*fields), names, text


def of_file(ledger: Ledger, path: str) -> tuple[str, int]:
    """The terms of the file's text, and its size in tokens."""
    text, tokens = ledger.run(
        "SELECT group_concat(unpacked(of_text), ' '), SUM(tokens)"
        " FROM chunks CROSS JOIN terms USING (serial) WHERE path = ?",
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
