"""Stored claims."""

from typing import NamedTuple

from auwai.ledger import outbox
from auwai.ledger.connection import Ledger
from auwai_protocol.terms import ClaimStatus


class StoredClaim(NamedTuple):
    """A statement of an answer, as it was last judged."""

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
    note_ids: str = "[]"  # JSON: the notes that it names, as it names them
    question: str | None = None
    shared_misquotes: str = "[]"  # JSON: which quotes are wrong, without their code


def get(ledger: Ledger, claim_id: str) -> StoredClaim | None:
    return next(iter(ledger.select(StoredClaim, "FROM claims WHERE claim_id = ?", claim_id)), None)


def of_session(ledger: Ledger, session: str | None) -> list[StoredClaim]:
    """In the order in which they were made. None stands for every session."""
    clauses = (
        "FROM claims WHERE ?1 IS NULL OR session = ?1 ORDER BY created_at, answer_id, position"
    )
    return ledger.select(StoredClaim, clauses, session)


def save(ledger: Ledger, claim: StoredClaim) -> None:
    sql = "SELECT status, question FROM claims WHERE claim_id = ?"
    earlier = ledger.run(sql, claim.claim_id).fetchone()
    ledger.put("claims", claim)
    if earlier != (claim.status, claim.question):
        outbox.post(ledger, "claim", claim.claim_id)
