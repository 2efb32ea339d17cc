"""Recorded claims. Their status is worked out again whenever it is asked for."""

import json
from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from auwai.anchors.location import Anchor
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks, claims, grounds, touches
from auwai.ledger.claims import StoredClaim
from auwai.ledger.grounds import Ground
from auwai.notes import grounds as note_grounds
from auwai.references.absence_claims import Oversight, absences_in
from auwai.verify.absences import Absences
from auwai.verify.evidence import Evidence, examine_again
from auwai.verify.relays import Relays
from auwai.verify.seen_lines import SeenLines
from auwai_protocol.slices import slices
from auwai_protocol.terms import ClaimStatus, citation_status

_CLAIMS_AT_ONCE = 500
_WORST_FIRST: tuple[ClaimStatus, ...] = (
    "missing",
    "stale",
    "unread",
    "misquoted",
    "incomplete",
    "relayed",
    "verified",
)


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


def status_of(
    evidence: list[Evidence],
    misquotes: list[str],
    of_notes: Collection[ClaimStatus],
    overlooked: list[Oversight],
) -> ClaimStatus:
    """`of_notes` has the standing of each note that the claim names."""
    statuses = {each.status for each in evidence}
    if statuses != {"verified"} or "missing" in of_notes:  # lines that were read need no note
        statuses.update(of_notes)
    if misquotes:
        statuses.add("misquoted")
    if any(each.resolved for each in overlooked):
        statuses.add("incomplete")
    return next((status for status in _WORST_FIRST if status in statuses), "uncited")


def judge_again(ledger: Ledger) -> None:
    """Bring up to date the claims that rest on something which has changed."""
    touches.follow(ledger, "claims_judged_to", partial(_judge_affected, ledger))


def _judge_affected(ledger: Ledger, touched: set[Ground] | None) -> None:
    due: Collection[str]
    if touched is None:
        due = claims.all_ids(ledger)
    else:
        due = touches.affected(ledger, "claim", touched) | {
            *grounds.subjects_among(touched, "claim")
        }
    for claim_ids in slices(due, _CLAIMS_AT_ONCE):
        stored = claims.by_ids(ledger, claim_ids)
        whole = {claim.answer_id for claim in stored if absences_in(claim.text)}
        alone = [claim for claim in stored if claim.answer_id not in whole]
        _judge(ledger, alone + claims.of_answers(ledger, whole))


def list_claims(
    ledger: Ledger, status: ClaimStatus | None = None, session: str | None = None
) -> list[Claim]:
    with ledger.writing():
        judged = _judge(ledger, claims.of_session(ledger, session))
    return [shown(ledger, claim) for claim in judged if status in (None, claim.status)]


def _judge(ledger: Ledger, stored: list[StoredClaim]) -> list[StoredClaim]:
    """A claim of absence must come with its whole answer, as it goes on from those before it."""
    judged, relays, seen_by = [], Relays(ledger), cache(partial(SeenLines, ledger))
    absences = Absences(ledger)
    for claim in stored:
        own, named = claim.session, json.loads(claim.note_ids)
        evidence = [examine_again(ledger, seen_by(own), each) for each in evidence_of(claim)]
        evidence = relays.applied(own, named, evidence)
        of_notes = [relays.standing(own, prefix).status for prefix in named]
        relayed = relays.usable(own, named)
        overlooked = absences.overlooked(claim.answer_id, claim.text, evidence, relayed)
        status = status_of(evidence, json.loads(claim.misquotes), of_notes, overlooked)
        judged.append(claim._replace(status=status, evidence=json.dumps(evidence)))
        if judged[-1] != claim:
            claims.save(ledger, judged[-1])
        leaned_on = filter(None, (relays.standing(own, prefix).note for prefix in named))
        uses = [use for each in overlooked for use in each.resolved]
        uses += filter(None, (note.new_use for note in leaned_on))
        grounds.record(ledger, "claim", claim.claim_id, _grounds_of(ledger, claim, evidence, uses))
    return judged


def _grounds_of(
    ledger: Ledger, claim: StoredClaim, evidence: list[Evidence], uses: list[Span]
) -> set[Ground]:
    """`uses` are those that disprove its claims of absence, or those of its notes."""
    named = json.loads(claim.note_ids)
    paths = [each.anchor.path for each in evidence if each.anchor] + [use.path for use in uses]
    found = grounds.of("path", paths) | note_grounds.of_absences(claim.text)
    if named or any(each.anchor and not each.seen for each in evidence):
        found |= grounds.of("session", [claim.session]) | note_grounds.of_notes(ledger, named)
    return found


def shown(ledger: Ledger, claim: StoredClaim) -> Claim:
    citations = [
        Citation(
            *each.span,
            status=citation_status(each.status, claim.status),
            chunk_ids=[c.chunk_id for c in chunks.overlapping(ledger, each.span) if each.anchor],
        )
        for each in evidence_of(claim)
    ]
    return Claim(
        *(claim.claim_id, claim.answer_id, claim.text, claim.status),
        *(citations, json.loads(claim.misquotes), claim.session, claim.author),
    )
