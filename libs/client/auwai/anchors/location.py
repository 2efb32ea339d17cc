"""An anchor names some lines so that they can be found again after edits, in any checkout."""

from typing import NamedTuple

from auwai.checkout.spans import Chunk, Span, in_chunk
from auwai.ledger import Ledger, chunks
from auwai.parsing.fingerprints import lines_hash
from auwai_protocol.freshness import Cited
from auwai_protocol.terms import Freshness


class Anchor(NamedTuple):
    """An anchor's lines count from the first line of its chunk, and may run on past its last."""

    chunk_id: str | None
    content_id: str | None
    path: str
    start_line: int
    end_line: int
    chunk_start: int
    lines_hash: str | None

    @classmethod
    def of(cls, cited: Cited) -> "Anchor":
        return cls(*cited[:-1])

    @property
    def anchor_id(self) -> str:
        return Cited(*self).anchor_id

    def span_from(self, path: str, first: int) -> Span:
        return Span(path, first, first + self.end_line - self.start_line)

    def span_in(self, chunk: Chunk) -> Span:
        return self.span_from(chunk.path, chunk.start_line + self.start_line - 1)

    @property
    def recorded(self) -> Span:
        return self.span_from(self.path, self.chunk_start + self.start_line - 1)


class Location(NamedTuple):
    """Where an anchor's lines are now, and what has become of them."""

    freshness: Freshness
    span: Span


def anchor_at(ledger: Ledger, span: Span) -> Anchor:
    chunk = chunks.overlapping(ledger, span)[0]
    first = in_chunk(chunk, span)[0]
    last = first + span.end_line - span.start_line
    fingerprint = lines_hash(chunks.lines_at(ledger, span))
    return Anchor(*chunk[:3], first, last, chunk.start_line, fingerprint)


def holds(ledger: Ledger, anchor: Anchor, span: Span) -> bool:
    return anchor.lines_hash in (None, lines_hash(chunks.lines_at(ledger, span)))
