"""Stored claims. Lists hold them in the order in which they were made."""

from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger import grounds, outbox, touches
from auwai.ledger.connection import IN_LIST, Ledger, as_list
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
    """None stands for every session."""
    return _select(ledger, "1") if session is None else _select(ledger, "session = ?", session)


def by_ids(ledger: Ledger, claim_ids: Iterable[str]) -> list[StoredClaim]:
    return _select(ledger, f"claim_id {IN_LIST}", as_list(claim_ids))


def of_answers(ledger: Ledger, answer_ids: Iterable[str]) -> list[StoredClaim]:
    return _select(ledger, f"answer_id {IN_LIST}", as_list(answer_ids))


def all_ids(ledger: Ledger) -> list[str]:
    return ledger.column("SELECT claim_id FROM claims ORDER BY answer_id")


def save(ledger: Ledger, claim: StoredClaim) -> None:
    sql = "SELECT status, question FROM claims WHERE claim_id = ?"
    earlier = ledger.run(sql, claim.claim_id).fetchone()
    ledger.put("claims", claim)
    touches.touch(ledger, grounds.of("claim", [claim.claim_id]))
    if earlier != (claim.status, claim.question):
        outbox.post(ledger, "claim", claim.claim_id)


def _select(ledger: Ledger, where: str, *values: object) -> list[StoredClaim]:
    clauses = f"FROM claims WHERE {where} ORDER BY created_at, answer_id, position"
    return ledger.select(StoredClaim, clauses, *values)
