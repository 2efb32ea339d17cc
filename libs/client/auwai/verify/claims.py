"""Recorded claims. Their status is worked out again whenever it is asked for."""

import json
from typing import NamedTuple

from auwai.anchors import Anchor
from auwai.ledger import Ledger, chunks, outbox
from auwai.ledger.chunks import Span
from auwai.verify.evidence import Evidence, examine_again
from auwai_protocol.terms import ClaimStatus

_WORST_FIRST: tuple[ClaimStatus, ...] = ("missing", "stale", "unread")


class Citation(NamedTuple):
    path: str
    start_line: int
    end_line: int
    status: ClaimStatus
    chunk_ids: list[str]


class Claim(NamedTuple):
    claim_id: str
    answer_id: str
    text: str
    status: ClaimStatus
    citations: list[Citation]
    misquotes: list[str]
    session: str
    author: str


class StoredClaim(NamedTuple):
    claim_id: str
    answer_id: str
    position: int
    text: str
    shared_text: str  # without its quotes
    status: ClaimStatus
    evidence: str  # JSON
    misquotes: str  # JSON
    snapshot: str
    session: str
    author: str
    created_at: int

    def citations(self) -> list[Evidence]:
        return [
            Evidence(status, Span(*span), anchor and Anchor(*anchor), seen)
            for status, span, anchor, seen in json.loads(self.evidence)
        ]


def verdict(evidence: list[Evidence], misquotes: list[str]) -> ClaimStatus:
    if not evidence:
        return "uncited"
    statuses = {each.status for each in evidence}
    return next(
        (s for s in _WORST_FIRST if s in statuses), "misquoted" if misquotes else "verified"
    )


def stored(ledger: Ledger, where: str, *values: object) -> list[StoredClaim]:
    order = "ORDER BY created_at, answer_id, position"
    return ledger.select(StoredClaim, f"FROM claims WHERE {where} {order}", *values)


def save(ledger: Ledger, claim: StoredClaim) -> None:
    earlier = ledger.column("SELECT status FROM claims WHERE claim_id = ?", claim.claim_id)
    ledger.put("claims", claim)
    if earlier != [claim.status]:
        outbox.post(ledger, "claim", claim.claim_id)


def judge_again(ledger: Ledger, session: str | None = None) -> list[StoredClaim]:
    judged = []
    with ledger.writing():
        for claim in stored(ledger, "?1 IS NULL OR session = ?1", session):
            evidence = [examine_again(ledger, claim.session, each) for each in claim.citations()]
            status = verdict(evidence, json.loads(claim.misquotes))
            judged.append(claim._replace(status=status, evidence=json.dumps(evidence)))
            if judged[-1] != claim:
                save(ledger, judged[-1])
    return judged


def list_claims(
    ledger: Ledger, status: ClaimStatus | None = None, session: str | None = None
) -> list[Claim]:
    return [shown(ledger, c) for c in judge_again(ledger, session) if status in (None, c.status)]


def shown(ledger: Ledger, claim: StoredClaim) -> Claim:
    citations = [
        Citation(
            *each.span,
            status=claim.status if claim.status == "misquoted" else each.status,
            chunk_ids=[c.chunk_id for c in chunks.overlapping(ledger, each.span) if each.anchor],
        )
        for each in claim.citations()
    ]
    return Claim(
        *(claim.claim_id, claim.answer_id, claim.text, claim.status),
        *(citations, json.loads(claim.misquotes), claim.session, claim.author),
    )
