"""Stored facts, with the word index that follows them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.ledger import chunks, notes, outbox
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai.ledger.notes import Part, StoredNote
from auwai.parsing.fact_text import defined_name, words_in
from auwai_protocol import ids
from auwai_protocol.freshness import Cited
from auwai_protocol.terms import FactSource
from auwai_protocol.words import Query, folded

# ?3 is the query's first term. Only the ids are sorted, since a common word has many candidates.
_CANDIDATES = """
    SELECT CASE WHEN source = 'agent' THEN -1 ELSE 10 * (now_at IS NULL) + CASE
            WHEN kind IN ('import', 'call', 'inheritance', 'outline') THEN 6
            WHEN kind IN ('test', 'suite') THEN 5
            WHEN name = '' THEN 3
            WHEN kind IN ('section', 'key') THEN 4
            ELSE CASE instr(lower(name), ?3) WHEN 0 THEN 4 WHEN 1 THEN lower(name) != ?3 ELSE 2 END
        END END AS tier, path, id, position
    FROM ({}) WHERE (?1 OR now_at OR source = 'agent') AND (?2 IS NULL OR kind = ?2)
    ORDER BY tier, kind = 'variable', instr(lower(text) || ?3, ?3), length(name), path,
        chunk_start, id, position
"""
# The index finds the chunks whose facts have the words between them.
_WITH_WORDS = """
    SELECT * FROM known_facts WHERE id IN (SELECT rowid FROM fact_words(?4)) UNION ALL
    SELECT * FROM extracted_facts WHERE id IN (SELECT rowid FROM extracted_words(?4))
        AND instr(folded(text), ?3)
"""


class FactBody(NamedTuple):
    """What a fact says. Its lines count from the first line of its chunk."""

    fact_key: str
    kind: str
    text: str
    start_line: int
    end_line: int


class StoredFact(NamedTuple):
    """A fact, with its chunk and who it came from."""

    chunk_id: str
    source: FactSource
    owner: str
    fact_key: str
    kind: str
    text: str
    start_line: int
    end_line: int
    revision: int
    path: str
    chunk_start: int
    author: str
    principal: str | None

    @property
    def note_id(self) -> str:
        return ids.fact_note_id(self.chunk_id, self.fact_key, self.author)

    @property
    def body(self) -> FactBody:
        return FactBody(self.fact_key, self.kind, self.text, self.start_line, self.end_line)


class Candidate(NamedTuple):
    """A fact that may match a query."""

    tier: int  # lowest for an agent's fact, then a definition, a mention, and old code
    path: str
    row_id: int
    position: int | None  # in its chunk, if it was extracted here


def owner_of(source: FactSource, author: str, principal: str | None = None) -> str:
    """All extractors write one set of facts for a chunk. Each agent has a set of its own."""
    return ids.digest(principal or "", author) if source == "agent" else ""


def in_both(query: str) -> str:
    """A query on `{facts}`, for those that were extracted here and then for all the others."""
    return " UNION ALL ".join(query.format(facts=it) for it in ("extracted_facts", "known_facts"))


def of_chunks(ledger: Ledger, chunk_ids: Iterable[str]) -> list[StoredFact]:
    held = in_both("SELECT * FROM {facts} WHERE chunk_id IN (SELECT value FROM json_each(?1))")
    clauses = f"FROM ({held}) ORDER BY position IS NULL, id, position"
    return ledger.select(StoredFact, clauses, as_list(chunk_ids))


def count(ledger: Ledger) -> int:
    """How many facts there are about the snapshot."""
    return int(sum(ledger.column(in_both("SELECT COUNT(now_at) FROM {facts}"))))


def candidates(
    ledger: Ledger, query: Query, kind: str | None, include_stale: bool
) -> Iterator[Candidate]:
    """The best first."""
    values = [include_stale, kind, query.terms[0] if query.terms else ""]
    if query.words:
        ledger.define(folded)
        values.append(" ".join(f'"{word}"*' for word in query.words))  # words hold no quotes
    among = _WITH_WORDS if query.words else in_both("SELECT * FROM {facts}")
    return map(Candidate._make, ledger.run(_CANDIDATES.format(among), *values))


def load(ledger: Ledger, candidate: Candidate) -> tuple[StoredFact, int | None]:
    """The fact, and the first line of its chunk if the snapshot has that."""
    view = "known_facts" if candidate.position is None else "extracted_facts"
    start, *fields = ledger.run(
        f"SELECT now_at, {', '.join(StoredFact._fields)} FROM {view}"
        " WHERE id = ? AND position IS ?",
        *(candidate.row_id, candidate.position),
    ).fetchone()
    return StoredFact(*fields), start


def insert(ledger: Ledger, fact: StoredFact) -> None:
    name = defined_name(fact.kind, fact.text) if fact.source == "extractor" else ""
    columns, marks = ", ".join(fact._fields), ", ".join("?" * len(fact))
    row = ledger.run(f"INSERT INTO facts ({columns}, name) VALUES ({marks}, ?)", *fact, name)
    sql = "INSERT INTO fact_words (rowid, words) VALUES (?, ?)"
    ledger.run(sql, row.lastrowid, words_in(fact.text))


def add(ledger: Ledger, chunk: Chunk, author: str, body: FactBody) -> StoredFact:
    """Add to an agent's facts about the chunk. Their keys come from their texts."""
    owner = owner_of("agent", author)
    sql = "DELETE FROM facts WHERE chunk_id = ? AND owner = ? AND fact_key = ?"
    ledger.run(sql, chunk.chunk_id, owner, body.fact_key)
    origin = 1, chunk.path, chunk.start_line, author, None
    insert(ledger, fact := StoredFact(chunk.chunk_id, "agent", owner, *body, *origin))
    outbox.post(ledger, "facts", chunk.chunk_id, owner)
    return fact


def remove(ledger: Ledger, note: StoredNote) -> None:
    """Remove the agent's fact that a note stands for."""
    for fact in of_chunks(ledger, filter(None, (cited.chunk_id for cited in note.citations))):
        if fact.source == "agent" and fact.note_id == note.note_id:
            sql = "DELETE FROM facts WHERE chunk_id = ? AND owner = ? AND fact_key = ?"
            ledger.run(sql, fact.chunk_id, fact.owner, fact.fact_key)
            if fact.principal is None:
                outbox.post(ledger, "facts", fact.chunk_id, fact.owner, fact.author)


def as_note(ledger: Ledger, fact: StoredFact) -> StoredNote:
    """An agent's fact as a note of version 0, which knows its lines only by their chunk."""
    chunk = chunks.last_known(ledger, fact.chunk_id)
    lines = fact.start_line, fact.end_line, fact.chunk_start, None
    cited = Cited(fact.chunk_id, chunk.content_id if chunk else None, fact.path, *lines)
    origin = ledger.meta["snapshot"], None, fact.author, fact.principal, now()
    parts = [Part(fact.text, citations=(0,))]
    return StoredNote(fact.note_id, "fact", None, parts, [cited], 0, False, *origin)


def replace_pulled(ledger: Ledger, chunk_id: str, pulled: Iterable[StoredFact]) -> None:
    """This ledger's own facts come back too, and stay as they were written."""

    def identity(fact: StoredFact) -> tuple[str, str]:
        return owner_of(fact.source, fact.author), fact.fact_key

    held = of_chunks(ledger, [chunk_id])
    for fact in held:
        note = (
            notes.get(ledger, fact.note_id) if fact.source == "agent" and fact.principal else None
        )
        if note and not note.version:
            notes.forget(ledger, note.note_id)
    ledger.run("DELETE FROM facts WHERE chunk_id = ? AND principal IS NOT NULL", chunk_id)
    own = {identity(fact) for fact in held if fact.principal is None}
    for fact in pulled:
        if identity(fact) not in own:
            insert(ledger, fact)
            if fact.source == "agent" and notes.get(ledger, fact.note_id) is None:
                notes.save(ledger, as_note(ledger, fact))


def share_extracted(ledger: Ledger, author: str, among: Iterable[str] | None = None) -> int:
    """Post the extracted facts that are not yet shared. Returns for how many chunks.

    `among` has chunk ids, and None stands for those of the snapshot.
    """
    where, values = ("current", []) if among is None else (f"chunk_id {IN_LIST}", [as_list(among)])
    where += " AND built_by IS NULL"
    if not ledger.column(f"SELECT 1 FROM chunks WHERE {where} LIMIT 1", *values):
        return 0
    with ledger.writing():
        subjects = f"json_array(chunk_id, '') FROM chunks WHERE {where}"
        outbox.post_each(ledger, "facts", subjects, *values)
        return ledger.run(f"UPDATE chunks SET built_by = ? WHERE {where}", author, *values).rowcount
