"""Narrows the notes down, by their terms or by the lines that they cite."""

from collections.abc import Iterable
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.ledger.connection import IN_LIST, Ledger, as_list, in_folder
from auwai_protocol.terms import NoteKind

# A citation whose chunk is in the tree can be placed here. Any other has to be looked for.
_NEAR = """
    SELECT note_id FROM (
        SELECT note, chunks.chunk_id IS NOT NULL AS is_placed, place.path = ?1 AS is_in_file
        FROM note_places place LEFT JOIN chunks ON chunks.chunk_id = place.chunk_id AND current
        WHERE (place.path = ?1 OR place.content_id IN (SELECT value FROM json_each(?4))
            OR opening IN (SELECT value FROM json_each(?5)))
        AND (chunks.chunk_id IS NULL OR chunks.path = ?1
            AND chunks.start_line + place.start_line - 1 <= ?3
            AND chunks.start_line + place.end_line - 1 >= ?2)
    ) CROSS JOIN notes ON id = note WHERE kind != 'finding'
    GROUP BY note ORDER BY MAX(is_in_file) DESC, SUM(is_placed) DESC, note DESC LIMIT ?6
"""


class NoteTerms(NamedTuple):
    """A note's search terms, with a space between each two."""

    note_id: str
    kind: NoteKind
    question: str
    text: str
    paths: str


def with_any(
    ledger: Ledger, terms: Iterable[str], most: int, within: str = ".", *, short: bool = False
) -> list[NoteTerms]:
    """The best by BM25. `short` keeps to facts and findings. No term holds a quote."""
    narrowed = "AND +rowid IN (SELECT id FROM notes WHERE kind IN ('fact', 'finding'))" * short
    if within != ".":
        narrowed += f" AND +rowid IN (SELECT note FROM note_places WHERE {in_folder('path', '?3')})"
    rows = ledger.run(
        f"""SELECT note_id, kind, terms.question, text, paths FROM (
            SELECT rowid AS id, bm25(note_terms, 2, 1, 1) AS score FROM note_terms
            WHERE note_terms MATCH ?1 AND ?3 IS NOT NULL {narrowed} ORDER BY score, id DESC LIMIT ?2
        ) CROSS JOIN notes USING (id) CROSS JOIN note_terms terms ON terms.rowid = id""",
        *(" OR ".join(f'"{term}"' for term in terms), most, within),
    )
    return list(map(NoteTerms._make, rows))


def terms_of(ledger: Ledger, note_ids: Iterable[str]) -> list[NoteTerms]:
    rows = ledger.run(
        "SELECT note_id, kind, terms.question, text, paths FROM notes"
        f" CROSS JOIN note_terms terms ON terms.rowid = id WHERE note_id {IN_LIST}",
        as_list(note_ids),
    )
    return list(map(NoteTerms._make, rows))


def frequency(ledger: Ledger, term: str) -> int:
    """How many notes have the term."""
    return int(sum(ledger.column("SELECT doc FROM note_term_counts WHERE term = ?", term)))


def cited(ledger: Ledger, note_ids: Iterable[str]) -> list[tuple[str, str, str | None]]:
    """The note id, path and first content id of each citation, as it was recorded."""
    sql = "SELECT note_id, path, content_id FROM notes CROSS JOIN note_places ON note = id"
    return ledger.run(f"{sql} WHERE note_id {IN_LIST}", as_list(note_ids)).fetchall()


def citing(ledger: Ledger, content_ids: Iterable[str], most: int) -> list[str]:
    """The newest notes with a citation that starts in one of these chunks."""
    return ledger.column(
        "SELECT note_id FROM notes WHERE id IN ("
        f" SELECT note FROM note_places WHERE content_id {IN_LIST}) ORDER BY id DESC LIMIT ?",
        *(as_list(content_ids), most),
    )


def citing_files(ledger: Ledger, paths: Iterable[str]) -> list[str]:
    """The notes and findings with a citation that was recorded in one of these files."""
    cited_there = f"SELECT note FROM note_places WHERE path {IN_LIST}"
    return ledger.column(f"SELECT note_id FROM notes WHERE id IN ({cited_there})", as_list(paths))


def perhaps_on(
    ledger: Ledger, span: Span, content_ids: Iterable[str], openings: Iterable[str], most: int
) -> list[str]:
    """The notes, other than findings, that cite these lines or may have moved to them."""
    return ledger.column(_NEAR, *span, as_list(content_ids), as_list(openings), most)
