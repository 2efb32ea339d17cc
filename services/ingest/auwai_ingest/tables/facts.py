"""Facts, and the words that find them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic_core import from_json, to_json

from auwai_adapters.database import Table
from auwai_protocol import ids
from auwai_protocol.terms import (
    FactSource,
)


class PackedFact(NamedTuple):
    """What differs between the extracted facts of one chunk."""

    fact_key: str
    revision: int
    kind: str
    text: str
    start_line: int
    end_line: int
    first_seen: int


class FactRow(NamedTuple):
    """A fact on a chunk, from one source and owner.

    The last of a chunk's extracted facts holds the others, which have the serials before its own.
    """

    repo_id: str
    serial_no: int
    chunk_id: str
    source: FactSource
    owner: str  # empty for an extractor's facts, else a hash of principal and author
    fact_key: str
    revision: int
    kind: str
    text: str
    path: str
    start_line: int
    end_line: int
    chunk_start: int
    snapshot: str
    author: str
    principal: str
    first_seen: int
    last_seen: int
    earlier: str | None = None  # JSON: each a `PackedFact`
    digest: str | None = None  # of the extractor's event
    path_key: str | None = None  # only of an extractor's

    @property
    def note_id(self) -> str:
        return ids.fact_note_id(self.chunk_id, self.fact_key, self.author)

    @property
    def substance(self) -> object:
        """What a puller would notice. Republishing the same fact changes none of it."""
        return self.kind, self.text, self.path, self.start_line, self.end_line

    @property
    def texts(self) -> list[str]:
        return [*(text for _, _, _, text, *_ in from_json(self.earlier or "[]")), self.text]

    @property
    def facts(self) -> "list[FactRow]":
        """A row for each fact that this one stands for."""
        if not self.earlier:
            return [self]
        packed = from_json(self.earlier)
        repo_id, last, chunk_id, source, owner = self[:5]
        origin = self.chunk_start, self.snapshot, self.author, self.principal
        earlier = (
            FactRow(
                *(repo_id, serial, chunk_id, source, owner, key, revision, kind, text),
                *(self.path, start, end, *origin, first_seen, self.last_seen),
            )
            for serial, (key, revision, kind, text, start, end, first_seen) in enumerate(
                packed, last - len(packed)
            )
        )
        return [*earlier, self]


def unpacked(rows: Iterable[FactRow]) -> Iterator[FactRow]:
    return (fact for row in rows for fact in row.facts)


class FactWordRow(NamedTuple):
    """A word of some rows of facts. No other row of the word has a serial among theirs."""

    repo_id: str
    word: str
    serial_no: int  # the last
    earlier: str | None = None  # JSON: the others

    @classmethod
    def of(cls, repo_id: str, word: str, serials: Sequence[int]) -> "FactWordRow":
        *earlier, last = serials
        return cls(repo_id, word, last, to_json(earlier).decode() if earlier else None)

    @property
    def serials(self) -> list[int]:
        return [*from_json(self.earlier or "[]"), self.serial_no]


FACTS = Table("facts", FactRow, ["repo_id", "serial_no"])
FACT_WORDS = Table("fact_words", FactWordRow, ["repo_id", "word", "serial_no"])
