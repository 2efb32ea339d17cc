"""Stored notes of all kinds, with the indexes by which they are found."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.ledger import grounds, outbox, touches
from auwai.ledger.connection import IN_LIST, Ledger, as_list, starts_with
from auwai_protocol import limits
from auwai_protocol.freshness import Cited
from auwai_protocol.terms import NoteKind, PartStatus


class Quote(NamedTuple):
    """Where a quote is to be found by whoever has the cited lines; see `notes/quotes.py`."""

    citation: int
    ranges: list[tuple[int, int]]
    words: list[str]


class Part(NamedTuple):
    """A sentence of an answer, or the whole text of another note."""

    text: str
    status: PartStatus = "stated"
    citations: tuple[int, ...] = ()  # places among the note's
    shared_text: str | None = None  # with `[code]` for its quotes, if `text` has them whole
    quotes: tuple[Quote | None, ...] = ()  # one for each `[code]`


class StoredNote(NamedTuple):
    """A note as it was recorded. One of version 0 mirrors a finding, or a pulled fact."""

    note_id: str
    kind: NoteKind
    question: str | None
    parts: list[Part]
    citations: list[Cited]
    version: int
    retracted: bool
    snapshot: str
    session: str | None
    author: str
    principal: str | None
    created_at: int


def _select(ledger: Ledger, clauses: str, *values: object) -> list[StoredNote]:
    rows = ledger.run(f"SELECT {', '.join(StoredNote._fields)} FROM notes {clauses}", *values)
    return [
        StoredNote(note_id, kind, question, _parts(parts), _citations(citations), *rest)
        for note_id, kind, question, parts, citations, *rest in rows
    ]


def _parts(stored: str) -> list[Part]:
    return [
        Part(text, status, tuple(cited), shared, tuple(it and Quote(*it) for it in quotes))
        for text, status, cited, shared, quotes in json.loads(stored)
    ]


def _citations(stored: str) -> list[Cited]:
    return list(map(Cited._make, json.loads(stored)))


def get(ledger: Ledger, note_id: str) -> StoredNote | None:
    """Also one that is retracted."""
    return next(iter(_select(ledger, "WHERE note_id = ?", note_id)), None)


def by_ids(ledger: Ledger, note_ids: Iterable[str]) -> list[StoredNote]:
    """The newest first."""
    where = f"WHERE note_id {IN_LIST} AND NOT retracted ORDER BY created_at DESC, id DESC"
    return _select(ledger, where, as_list(note_ids))


def by_id_prefix(ledger: Ledger, prefix: str) -> dict[str, StoredNote]:
    found = _select(ledger, f"WHERE {starts_with('note_id', '?1')} AND NOT retracted", prefix)
    return {note.note_id: note for note in found}


def answers_of(ledger: Ledger, session: str, author: str) -> list[StoredNote]:
    where = "WHERE session = ? AND author = ? AND kind = 'answer' AND NOT retracted"
    return _select(ledger, where, session, author)


def ids_matching(ledger: Ledger, kind: NoteKind | None, author: str | None) -> list[str]:
    """The newest first."""
    return ledger.column(
        "SELECT note_id FROM notes WHERE NOT retracted AND (?1 IS NULL OR kind = ?1)"
        " AND (?2 IS NULL OR author = ?2) ORDER BY created_at DESC, id DESC",
        *(kind, author),
    )


def stored_after(ledger: Ledger, row_id: int) -> tuple[int, list[StoredNote]]:
    """The id of the last row, and the answers and facts that were stored after another."""
    (last,) = ledger.column("SELECT coalesce(MAX(id), 0) FROM notes")
    where = "WHERE id > ? AND id <= ? AND kind IN ('answer', 'fact')"
    return last, _select(ledger, where, row_id, last)


def versions(ledger: Ledger) -> list[tuple[str, str | None, int, int]]:
    """The id, principal, version and retraction of each note that is sent as one."""
    sql = "SELECT note_id, principal, version, retracted FROM notes WHERE version"
    return list(ledger.run(sql))


def exist(ledger: Ledger) -> bool:
    return bool(ledger.column("SELECT 1 FROM notes LIMIT 1"))


def count(ledger: Ledger) -> int:
    return int(ledger.column("SELECT COUNT(*) FROM note_terms_docsize")[0])


def save(ledger: Ledger, note: StoredNote, whole_text: str | None = None) -> None:
    """Replace the note of that id. `whole_text` is what finds it, if its parts lack quotes."""
    from auwai.parsing.fingerprints import OPENING_CHARS
    from auwai.parsing.terms import terms_in

    forget(ledger, note.note_id)
    row = note._asdict() | {name: as_list(getattr(note, name)) for name in ("parts", "citations")}
    sql = f"INSERT INTO notes ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    row_id = ledger.run(sql, *row.values()).lastrowid
    if note.version and note.principal is None:
        outbox.post(ledger, "note", note.note_id)
    if note.retracted:
        return
    text = whole_text or " ".join(part.text for part in note.parts)
    paths = " ".join(dict.fromkeys(cited.path for cited in note.citations))
    sql = "INSERT INTO note_terms (rowid, question, text, paths) VALUES (?, ?, ?, ?)"
    ledger.run(sql, row_id, *map(terms_in, (note.question or "", text, paths)))
    ledger.run_many(
        "INSERT INTO note_places VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (row_id, it.path, it.chunk_id, it.content_id, opening, it.start_line, it.end_line)
            for it in note.citations
            for opening in [it.lines_hash and it.lines_hash[:OPENING_CHARS]]
        ),
    )


def forget(ledger: Ledger, note_id: str) -> None:
    ledger.run("DELETE FROM notes WHERE note_id = ?", note_id)
    touches.touch(ledger, grounds.of("note", [note_id]))


def summary_citations(read: Iterable[Chunk]) -> list[Cited]:
    """One for each file, from the first of its chunks to the last."""
    by_path: dict[str, list[Chunk]] = {}
    for chunk in read:
        by_path.setdefault(chunk.path, []).append(chunk)
    return [
        Cited(None, held[0].content_id, path, held[0].start_line, held[-1].end_line, 1, None, kept)
        for path, held in list(by_path.items())[: limits.CITATIONS_PER_NOTE]
        for kept in [tuple((c.content_id, c.length) for c in held[: limits.CHUNKS_PER_CITATION])]
    ]


def lost_openings(ledger: Ledger) -> list[str]:
    """The `opening` of each citation whose chunk this ledger has never had."""
    from auwai.parsing.fingerprints import OPENING_CHARS

    return ledger.column(
        "SELECT DISTINCT opening FROM note_places LEFT JOIN chunks USING (chunk_id)"
        " WHERE opening IS NOT NULL AND serial IS NULL"
        " UNION SELECT substr(lines_hash, 1, ?) FROM anchors LEFT JOIN chunks USING (chunk_id)"
        " WHERE lines_hash IS NOT NULL AND serial IS NULL",
        OPENING_CHARS,
    )


def give(ledger: Ledger, session: str, note_ids: Iterable[str]) -> None:
    """Record that a session has been shown some notes."""
    if rows := [(session, note_id) for note_id in note_ids]:
        with ledger.writing():
            ledger.run_many(
                "REPLACE INTO given_notes SELECT ?, note_id, version FROM notes WHERE note_id = ?",
                rows,
            )
            touches.touch(ledger, grounds.of("session", [session]))


def given(ledger: Ledger, session: str, prefix: str) -> list[str]:
    """A note that was rewritten since is not the one that the session has."""
    return ledger.column(
        "SELECT note_id FROM given_notes JOIN notes USING (note_id, version)"
        f" WHERE given_notes.session = ?1 AND {starts_with('note_id', '?2')}",
        *(session, prefix),
    )


def last_given(ledger: Ledger, session: str, most: int = 20) -> list[str]:
    sql = "SELECT note_id FROM given_notes WHERE session = ? ORDER BY rowid DESC LIMIT ?"
    return ledger.column(sql, session, most)
