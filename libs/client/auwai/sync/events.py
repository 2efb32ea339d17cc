"""From an outbox entry to its event. With `manifests.py`, this is all that leaves the machine."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, assert_never

from auwai.ledger import (
    Ledger,
    chunks,
    claims,
    disputes,
    facts,
    findings,
    history,
    leases,
    notes,
    plans,
    reads,
)
from auwai.ledger.facts import StoredFact
from auwai.ledger.outbox import Entry
from auwai.notes.questions import without_code
from auwai.verify.claims import evidence_of, shown
from auwai.verify.evidence import Evidence
from auwai.verify.shared_misquotes import SharedMisquote
from auwai_protocol import events, limits, payloads
from auwai_protocol.events import Event


def facts_for(ledger: Ledger, entries: Iterable[Entry]) -> dict[str, list[StoredFact]]:
    """By chunk, all the facts of the chunks that these entries' facts are on."""
    held = defaultdict(list)
    for fact in facts.of_chunks(ledger, {it.key[0] for it in entries if it.type == "facts"}):
        held[fact.chunk_id].append(fact)
    return held


def event_for(ledger: Ledger, entry: Entry, held: Mapping[str, list[StoredFact]]) -> Event | None:
    """None if its subject has gone. Building the model redacts it, and may find it invalid.

    `held` is from `facts_for`.
    """
    match entry.type:
        case "snapshot" | "placements":
            raise AssertionError("these may take many events; see manifests.py and placing.py")
        case "facts":
            return _facts(ledger, entry.event_id, held, *entry.key)
        case "read":
            return _read(ledger, entry.event_id, *entry.key)
        case "finding":
            return _finding(ledger, entry.event_id, *entry.key)
        case "claim":
            return _claim(ledger, entry.event_id, *entry.key)
        case "plan":
            return _plan(ledger, entry.event_id, *entry.key)
        case "note":
            return _note(ledger, entry.event_id, *entry.key)
        case "dispute":
            return _dispute(ledger, entry.event_id, *entry.key)
        case "history":
            return _history(ledger, entry.event_id, *entry.key)
        case "purge":
            data = payloads.PurgeData(note_id=entry.key[0])
            return events.PurgeEvent(
                **_from_here(ledger, entry.event_id, ledger.default_author), data=data
            )
    assert_never(entry.type)


def is_own_writing(ledger: Ledger, entry: Entry, held: Mapping[str, list[StoredFact]]) -> bool:
    """Whether the event would carry an agent's own text, which `notes.share` can keep here.

    The summary of a team's job is that job's result, and a retraction takes text away.
    """
    match entry.type:
        case "facts":
            chunk_id, owner, *_ = entry.key
            pulled = (it for it in held.get(chunk_id, []) if it.principal)
            return bool(owner) and all(fact.owner != owner for fact in pulled)
        case "finding":
            return _is_own_finding(ledger, *entry.key)
        case "history":
            told = history.get(ledger, *entry.key)
            is_own = told is not None and told.principal is None
            return bool(is_own and told and (told.text or _is_own_finding(ledger, told.finding_id)))
        case "note":
            note = notes.get(ledger, *entry.key)
            is_live = note is not None and not (note.retracted or note.principal)
            return is_live and entry.key[0] not in leases.remote_summary_ids(ledger)
        case "claim":
            return True
        case "dispute":
            return len(entry.key) == 2  # a copy's key has its principal too
        case "snapshot" | "read" | "plan" | "placements" | "purge":
            return False
    assert_never(entry.type)


def _is_own_finding(ledger: Ledger, finding_id: str) -> bool:
    finding = findings.get(ledger, finding_id)
    is_own = finding is not None and finding.principal is None
    return is_own and finding_id not in leases.remote_summary_ids(ledger)


def _facts(
    ledger: Ledger,
    event_id: str,
    by_chunk: Mapping[str, list[StoredFact]],
    chunk_id: str,
    owner: str,
    author: str = "",
) -> Event | None:
    """`author` is given once an agent has retracted a fact, and may have none left."""
    held, chunk = by_chunk.get(chunk_id, []), chunks.last_known(ledger, chunk_id)
    stated = [fact for fact in held if fact.owner == owner and (owner or not fact.principal)]
    place: dict[str, Any] = {}
    if chunk:
        place = {
            "content_id": chunk.content_id,
            "path": chunk.path,
            "chunk_start": chunk.start_line,
        }
    elif stated:
        place = {"path": stated[0].path, "chunk_start": stated[0].chunk_start}
    if not (stated or (chunk and author)):
        return None
    source, author = (stated[0].source, stated[0].author) if stated else ("agent", author)
    principal = stated[0].principal if stated else None
    if source == "agent" and not principal:  # it replaces what the author sent from elsewhere too
        stated = [fact for fact in held if (fact.source, fact.author) == (source, author)]
    said = {"chunk_id": chunk_id, "source": source, "facts": stated}
    data = payloads.FactsData.model_validate(said | place, from_attributes=True)
    return events.FactsEvent(**_from_here(ledger, event_id, author, principal), data=data)


def _read(ledger: Ledger, event_id: str, *key: str) -> Event | None:
    if (read := reads.get(ledger, *key)) is None:
        return None
    chunk = chunks.last_known(ledger, read.chunk_id)
    lines = reads.decoded([read.ranges])
    data = payloads.ReadData(
        **read._asdict(),
        content_id=chunk.content_id if chunk else None,
        lines=None if chunk and lines == [(1, chunk.length)] else lines[: limits.RANGES_PER_READ],
    )
    return events.ReadEvent(**_envelope(event_id, read), data=data)


def _finding(ledger: Ledger, event_id: str, finding_id: str) -> Event | None:
    if (finding := findings.get(ledger, finding_id)) is None:
        return None
    data = payloads.FindingData(**finding._asdict())
    return events.FindingEvent(**_envelope(event_id, finding), data=data)


def _claim(ledger: Ledger, event_id: str, claim_id: str) -> Event | None:
    if (claim := claims.get(ledger, claim_id)) is None:
        return None
    evidence = evidence_of(claim)
    anchored = [each.anchor.chunk_id for each in evidence if each.anchor]
    spanned = [chunk_id for each in shown(ledger, claim).citations for chunk_id in each.chunk_ids]
    data = payloads.ClaimData(
        claim_id=claim_id,
        answer_id=claim.answer_id,
        text=claim.shared_text,
        status=claim.status,
        chunk_ids=[*dict.fromkeys(filter(None, anchored + spanned))][: limits.PAGE_ROWS],
        citations=list(map(_citation, evidence)),
        question=_shared(claim.question),
        misquotes=[
            payloads.Misquote(**SharedMisquote(*it)._asdict())
            for it in json.loads(claim.shared_misquotes)
        ],
    )
    return events.ClaimEvent(**_envelope(event_id, claim), data=data)


def _shared(question: str | None) -> str | None:
    return question and without_code(question)[: limits.QUESTION_CHARS]


def _citation(evidence: Evidence) -> payloads.CitationData:
    if evidence.anchor:
        return payloads.CitationData(**evidence.anchor._asdict(), status=evidence.status)
    path, first, last = evidence.span  # as the answer had them, so perhaps from 0 or backwards
    first = max(first, 1)
    return payloads.CitationData(
        path=path, start_line=first, end_line=max(first, last), status=evidence.status
    )


def _plan(ledger: Ledger, event_id: str, plan_id: str) -> Event | None:
    if (plan := plans.get(ledger, plan_id)) is None:
        return None
    data = payloads.PlanData(
        plan_id=plan_id,
        pack=plan.pack,
        context_window=plan.context_window,
        chunker_version=plan.chunker_version,
        segments=len(plan.segments),
        chunks=sum(len(segment.chunk_ids) for segment in plan.segments),
        tokens=sum(segment.tokens for segment in plan.segments),
    )
    return events.PlanEvent(**_envelope(event_id, plan), data=data)


def _note(ledger: Ledger, event_id: str, note_id: str) -> Event | None:
    note = notes.get(ledger, note_id)
    if note is None or note.kind == "finding":
        return None
    parts = [
        payloads.NotePartData(
            text=part.shared_text or part.text,
            status=part.status,
            citations=list(part.citations),
            quotes=[payloads.QuoteData(**it._asdict()) if it else None for it in part.quotes],
        )
        for part in note.parts
    ]
    citations = [payloads.NoteCitationData(**cited._asdict()) for cited in note.citations]
    question = _shared(note.question)
    shared = {"question": question, "parts": parts, "citations": citations}
    data = payloads.NoteData(**note._asdict() | shared)
    return events.NoteEvent(**_envelope(event_id, note), data=data)


def _dispute(
    ledger: Ledger, event_id: str, note_id: str, author: str, principal: str | None = None
) -> Event | None:
    for each in disputes.of_note(ledger, note_id):
        if (each.author, each.principal) == (author, principal):
            data = payloads.DisputeData(note_id=note_id, text=each.text)
            return events.DisputeEvent(**_from_here(ledger, event_id, author, principal), data=data)
    return None


def _history(ledger: Ledger, event_id: str, entry_id: str) -> Event | None:
    if (entry := history.get(ledger, entry_id)) is None:
        return None
    fields = entry._asdict()
    fields["anchor"] = entry.anchor and payloads.AnchorData(**entry.anchor._asdict())
    envelope = _from_here(ledger, event_id, entry.author, entry.principal)
    return events.HistoryEvent(**envelope, data=payloads.HistoryData(**fields))


def _from_here(
    ledger: Ledger, event_id: str, author: str, principal: str | None = None
) -> dict[str, Any]:
    """For a record that keeps no snapshot."""
    snapshot = ledger.meta["snapshot"]
    return {"event_id": event_id, "snapshot": snapshot, "author": author, "principal": principal}


def _envelope(
    event_id: str,
    row: reads.StoredRead
    | findings.StoredFinding
    | claims.StoredClaim
    | plans.StoredPlan
    | notes.StoredNote,
) -> dict[str, Any]:
    origin = {"snapshot": row.snapshot, "author": row.author}
    return {"event_id": event_id, **origin, "principal": getattr(row, "principal", None)}
