"""Stored facts, with the word index that follows them."""

from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger import outbox
from auwai.ledger.chunks import Chunk
from auwai.ledger.connection import Ledger
from auwai_protocol import ids
from auwai_protocol.terms import FactSource, next_revision
from auwai_protocol.words import index_words


class Statement(NamedTuple):
    """What a fact says. Its lines count from the first line of its chunk."""

    fact_key: str
    kind: str
    text: str
    start_line: int
    end_line: int


class StoredFact(NamedTuple):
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
    def statement(self) -> Statement:
        return Statement(self.fact_key, self.kind, self.text, self.start_line, self.end_line)


def owner_of(source: FactSource, author: str, principal: str | None = None) -> str:
    """All extractors write one set of facts for a chunk. Each agent has a set of its own."""
    return ids.digest(principal or "", author) if source == "agent" else ""


def of_chunk(ledger: Ledger, chunk_id: str) -> list[StoredFact]:
    return ledger.select(StoredFact, "FROM facts WHERE chunk_id = ? ORDER BY id", chunk_id)


def insert(ledger: Ledger, fact: StoredFact) -> None:
    ledger.put("facts", fact)
    words = " ".join(index_words(fact.text))
    ledger.run("INSERT INTO fact_words (rowid, words) VALUES (last_insert_rowid(), ?)", words)


def replace(
    ledger: Ledger, chunk: Chunk, source: FactSource, author: str, statements: Iterable[Statement]
) -> bool:
    """Make these the owner's facts about the chunk. Returns whether that changed anything."""
    owner = owner_of(source, author)
    old = {fact.fact_key: fact for fact in of_chunk(ledger, chunk.chunk_id) if fact.owner == owner}
    new = {statement.fact_key: statement for statement in statements}
    if new == {key: fact.statement for key, fact in old.items() if fact.principal is None}:
        return False
    revisions = {key: _revision(ledger, owner, each, old.get(key)) for key, each in new.items()}
    ledger.run("DELETE FROM facts WHERE chunk_id = ? AND owner = ?", chunk.chunk_id, owner)
    for key, statement in new.items():
        origin = revisions[key], chunk.path, chunk.start_line, author, None
        insert(ledger, StoredFact(chunk.chunk_id, source, owner, *statement, *origin))
    outbox.post(ledger, "facts", chunk.chunk_id, owner)
    return True


def add(ledger: Ledger, chunk: Chunk, author: str, statement: Statement) -> None:
    """Add to an agent's facts about the chunk."""
    owner = owner_of("agent", author)
    kept = [fact.statement for fact in of_chunk(ledger, chunk.chunk_id) if fact.owner == owner]
    replace(ledger, chunk, "agent", author, [*kept, statement])


def _revision(ledger: Ledger, owner: str, new: Statement, old: StoredFact | None) -> int:
    if old and old.text == new.text:
        return old.revision
    latest = ledger.run(
        "SELECT revision, text FROM facts WHERE fact_key = ? AND owner = ?"
        " ORDER BY revision DESC LIMIT 1",
        *(new.fact_key, owner),
    )
    return next_revision(latest.fetchone(), new.text)
