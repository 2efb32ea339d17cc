"""Recorded claims. Their status is worked out again whenever it is asked for."""

import json
from typing import NamedTuple

from auwai.anchors.anchor import Anchor
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks, claims
from auwai.ledger.claims import StoredClaim
from auwai.verify.evidence import Evidence, examine_again
from auwai_protocol.terms import ClaimStatus

_WORST_FIRST: tuple[ClaimStatus, ...] = ("missing", "stale", "unread")


class Citation(NamedTuple):
    """Lines that a claim cites, and whether they bear it out."""

    path: str
    start_line: int
    end_line: int
    status: ClaimStatus
    chunk_ids: list[str]


class Claim(NamedTuple):
    """One statement of an answer, judged against the code as it is now."""

    claim_id: str
    answer_id: str
    text: str
    status: ClaimStatus
    citations: list[Citation]
    misquotes: list[str]
    session: str
    author: str


def evidence_of(claim: StoredClaim) -> list[Evidence]:
    return [
        Evidence(status, Span(*span), anchor and Anchor(*anchor), seen)
        for status, span, anchor, seen in json.loads(claim.evidence)
    ]


def status_of(evidence: list[Evidence], misquotes: list[str]) -> ClaimStatus:
    if not evidence:
        return "uncited"
    statuses = {each.status for each in evidence}
    return next(
        (s for s in _WORST_FIRST if s in statuses), "misquoted" if misquotes else "verified"
    )


def judge_again(ledger: Ledger, session: str | None = None) -> list[StoredClaim]:
    judged = []
    with ledger.writing():
        for claim in claims.of_session(ledger, session):
            evidence = [examine_again(ledger, claim.session, each) for each in evidence_of(claim)]
            status = status_of(evidence, json.loads(claim.misquotes))
            judged.append(claim._replace(status=status, evidence=json.dumps(evidence)))
            if judged[-1] != claim:
                claims.save(ledger, judged[-1])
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
        for each in evidence_of(claim)
    ]
    return Claim(
        *(claim.claim_id, claim.answer_id, claim.text, claim.status),
        *(citations, json.loads(claim.misquotes), claim.session, claim.author),
    )
