"""Stored facts, with the word index that follows them."""

from typing import NamedTuple

from auwai.ledger import outbox
from auwai.ledger.chunks import Chunk
from auwai.ledger.connection import Ledger
from auwai.vocabulary import Vocabulary
from auwai_protocol import ids
from auwai_protocol.terms import FactSource
from auwai_protocol.words import index_words

EXTRACTED_HERE = "source = 'extractor' AND principal IS NULL"  # a condition on `facts`
MENTIONS = ("import", "inheritance", "call", "env", "sql", "route", "todo", "outline")

words_in = Vocabulary(index_words).expand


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
    return ledger.select(StoredFact, "FROM known_facts WHERE chunk_id = ? ORDER BY id", chunk_id)


def defined_name(kind: str, text: str) -> str:
    """What an extracted fact defines, without qualifiers; empty if it only mentions things."""
    return "" if kind in MENTIONS else qualified_name(text).rpartition(".")[2]


def qualified_name(text: str) -> str:
    return text.partition("(")[0].partition(" ")[0].removesuffix(":")


def matching(name: str) -> str:
    """A query of `fact_words` for the facts that may hold the name. Words hold no quotes."""
    return " ".join(f'"{word}"' for word in words_in(name).split())


def insert(ledger: Ledger, fact: StoredFact) -> None:
    name = defined_name(fact.kind, fact.text) if fact.source == "extractor" else ""
    columns, marks = ", ".join(fact._fields), ", ".join("?" * len(fact))
    row = ledger.run(f"INSERT INTO facts ({columns}, name) VALUES ({marks}, ?)", *fact, name)
    sql = "INSERT INTO fact_words (rowid, words) VALUES (?, ?)"
    ledger.run(sql, row.lastrowid, words_in(fact.text))


def add(ledger: Ledger, chunk: Chunk, author: str, statement: Statement) -> None:
    """Add to an agent's facts about the chunk. Their keys come from their texts."""
    owner = owner_of("agent", author)
    sql = "DELETE FROM facts WHERE chunk_id = ? AND owner = ? AND fact_key = ?"
    ledger.run(sql, chunk.chunk_id, owner, statement.fact_key)
    origin = 1, chunk.path, chunk.start_line, author, None
    insert(ledger, StoredFact(chunk.chunk_id, "agent", owner, *statement, *origin))
    outbox.post(ledger, "facts", chunk.chunk_id, owner)
