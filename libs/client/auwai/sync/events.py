"""From an outbox entry to its event. With `manifests.py`, this is all that leaves the machine."""

from typing import Any, assert_never

from auwai.ledger import Ledger, chunks, claims, facts, findings, plans, reads
from auwai.ledger.outbox import Entry
from auwai.verify.claims import evidence_of, shown
from auwai.verify.evidence import Evidence
from auwai_protocol import events, limits
from auwai_protocol.events import Event


def event_for(ledger: Ledger, entry: Entry) -> Event | None:
    """None if its subject has gone. Building the model redacts it, and may find it invalid."""
    match entry.type:
        case "snapshot":
            raise AssertionError("a snapshot may take many events; see manifests.py")
        case "facts":
            return _facts(ledger, entry.event_id, *entry.key)
        case "read":
            return _read(ledger, entry.event_id, *entry.key)
        case "finding":
            return _finding(ledger, entry.event_id, *entry.key)
        case "claim":
            return _claim(ledger, entry.event_id, *entry.key)
        case "plan":
            return _plan(ledger, entry.event_id, *entry.key)
    assert_never(entry.type)


def _facts(ledger: Ledger, event_id: str, chunk_id: str, owner: str) -> Event | None:
    held, chunk = facts.of_chunks(ledger, [chunk_id]), chunks.last_known(ledger, chunk_id)
    own = [fact for fact in held if fact.owner == owner and fact.principal is None]
    if not (own and chunk):
        return None
    source, author = own[0].source, own[0].author
    if source == "agent":  # the event replaces what this author has sent from other checkouts too
        own = [fact for fact in held if (fact.source, fact.author) == (source, author)]
    data = events.FactsData(
        chunk_id=chunk_id,
        content_id=chunk.content_id,
        path=chunk.path,
        chunk_start=chunk.start_line,
        source=source,
        facts=[events.FactData(**fact.body._asdict()) for fact in own],
    )
    snapshot = ledger.meta["snapshot"]
    return events.FactsEvent(event_id=event_id, snapshot=snapshot, author=author, data=data)


def _read(ledger: Ledger, event_id: str, *key: str) -> Event | None:
    if (read := reads.get(ledger, *key)) is None:
        return None
    chunk = chunks.last_known(ledger, read.chunk_id)
    data = events.ReadData(**read._asdict(), content_id=chunk.content_id if chunk else None)
    return events.ReadEvent(**_envelope(event_id, read), data=data)


def _finding(ledger: Ledger, event_id: str, finding_id: str) -> Event | None:
    if (finding := findings.get(ledger, finding_id)) is None:
        return None
    data = events.FindingData(**finding._asdict())
    return events.FindingEvent(**_envelope(event_id, finding), data=data)


def _claim(ledger: Ledger, event_id: str, claim_id: str) -> Event | None:
    if (claim := claims.get(ledger, claim_id)) is None:
        return None
    evidence = evidence_of(claim)
    anchored = [each.anchor.chunk_id for each in evidence if each.anchor]
    spanned = [chunk_id for each in shown(ledger, claim).citations for chunk_id in each.chunk_ids]
    data = events.ClaimData(
        claim_id=claim_id,
        answer_id=claim.answer_id,
        text=claim.shared_text,
        status=claim.status,
        chunk_ids=[*dict.fromkeys(filter(None, anchored + spanned))][: limits.PAGE_ROWS],
        citations=list(map(_citation, evidence)),
    )
    return events.ClaimEvent(**_envelope(event_id, claim), data=data)


def _citation(evidence: Evidence) -> events.CitationData:
    if evidence.anchor:
        return events.CitationData(**evidence.anchor._asdict(), status=evidence.status)
    path, first, last = evidence.span  # as the answer had them, so perhaps from 0 or backwards
    first = max(first, 1)
    return events.CitationData(
        path=path, start_line=first, end_line=max(first, last), status=evidence.status
    )


def _plan(ledger: Ledger, event_id: str, plan_id: str) -> Event | None:
    if (plan := plans.get(ledger, plan_id)) is None:
        return None
    data = events.PlanData(
        plan_id=plan_id,
        pack=plan.pack,
        context_window=plan.context_window,
        chunker_version=plan.chunker_version,
        segments=len(plan.segments),
        chunks=sum(len(segment.chunk_ids) for segment in plan.segments),
        tokens=sum(segment.tokens for segment in plan.segments),
    )
    return events.PlanEvent(**_envelope(event_id, plan), data=data)


def _envelope(
    event_id: str,
    row: reads.StoredRead | findings.StoredFinding | claims.StoredClaim | plans.StoredPlan,
) -> dict[str, Any]:
    return {"event_id": event_id, "snapshot": row.snapshot, "author": row.author}
