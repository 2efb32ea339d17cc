"""A fact at its place in the checkout, and the recording of an agent's own."""

from typing import NamedTuple

from auwai.advice import Argument
from auwai.anchors.locating import locate
from auwai.anchors.location import Anchor, anchor_at
from auwai.arguments import bounded
from auwai.checkout.spans import Span, in_chunk
from auwai.errors import BadInput
from auwai.ledger import Ledger, chunks, facts, notes
from auwai.ledger.facts import FactBody, StoredFact
from auwai.workspace import Workspace
from auwai_protocol import ids, limits
from auwai_protocol.freshness import Cited
from auwai_protocol.terms import FactSource


class Fact(NamedTuple):
    """A short statement about some lines. It is `stale` once they have changed."""

    fact_key: str
    revision: int
    kind: str
    text: str
    chunk_id: str
    path: str
    start_line: int
    end_line: int
    author: str
    principal: str | None
    source: FactSource
    stale: bool


def placed(ledger: Ledger, fact: StoredFact, chunk_start: int | None) -> Fact:
    """The fact with lines of its file. `chunk_start` is None if the snapshot lacks the chunk."""
    above = (chunk_start or fact.chunk_start) - 1
    fields = {name: value for name, value in fact._asdict().items() if name in Fact._fields}
    fields |= {"start_line": above + fact.start_line, "end_line": above + fact.end_line}
    note = notes.get(ledger, fact.note_id) if fact.source == "agent" else None
    if note and note.citations:  # it follows its lines, whatever becomes of their chunk
        freshness, span = locate(ledger, Anchor.of(note.citations[0]))
        if freshness in ("fresh", "moved"):
            fields |= span._asdict() | {"chunk_id": chunks.overlapping(ledger, span)[0].chunk_id}
            return Fact(**fields, stale=False)
        chunk_start = None
    return Fact(**fields, stale=chunk_start is None)


def add_fact(workspace: Workspace, text: str, span: Span, kind: str) -> Fact:
    """The fact is stored with the chunk in which its span starts, and as a note on all of it."""
    text = bounded("the fact", text, limits.FACT_CHARS)
    kind = bounded(Argument("kind"), kind, limits.KIND_CHARS).lower()
    ledger, key = workspace.ledger, ids.fact_key(span.path, kind, text, "agent")
    with ledger.writing():
        chunk = chunks.overlapping(ledger, span)[0]
        if len(facts.of_chunks(ledger, [chunk.chunk_id])) >= limits.FACTS_PER_CHUNK:
            raise BadInput(f"that chunk has {limits.FACTS_PER_CHUNK:,} facts, which is the limit")
        body = FactBody(key, kind, text, *in_chunk(chunk, span))
        fact = facts.add(ledger, chunk, workspace.author, body)
        earlier = notes.get(ledger, fact.note_id)
        note = facts.as_note(ledger, fact)._replace(
            citations=[Cited(*anchor_at(ledger, span))],
            version=earlier.version + 1 if earlier else 1,
            session=workspace.session.name,
        )
        notes.save(ledger, note)
        return placed(ledger, fact, chunk.start_line)
