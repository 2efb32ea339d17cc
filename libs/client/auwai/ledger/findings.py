"""Stored findings. Lists hold the oldest first."""

from typing import NamedTuple

from auwai.ledger import outbox
from auwai.ledger.connection import Ledger, starts_with
from auwai_protocol.terms import FindingStatus, Severity


class StoredFinding(NamedTuple):
    """A finding as it was recorded, with the anchor of its lines."""

    finding_id: str
    text: str
    severity: Severity
    snapshot: str
    author: str
    created_at: int
    status: FindingStatus = "open"
    status_version: int = 0
    session: str | None = None
    principal: str | None = None
    chunk_id: str | None = None
    content_id: str | None = None
    path: str | None = None
    start_line: int | None = None
    end_line: int | None = None
    chunk_start: int = 1
    lines_hash: str | None = None


def _select(ledger: Ledger, where: str, *values: object) -> list[StoredFinding]:
    clauses = f"FROM findings WHERE {where} ORDER BY created_at, finding_id"
    return ledger.select(StoredFinding, clauses, *values)


def get(ledger: Ledger, finding_id: str) -> StoredFinding | None:
    return next(iter(_select(ledger, "finding_id = ?", finding_id)), None)


def by_id_prefix(ledger: Ledger, prefix: str) -> dict[str, StoredFinding]:
    return {it.finding_id: it for it in _select(ledger, starts_with("finding_id", "?1"), prefix)}


def matching(
    ledger: Ledger, status: FindingStatus | None = None, session: str | None = None
) -> list[StoredFinding]:
    where = "(?1 IS NULL OR status = ?1) AND (?2 IS NULL OR session = ?2)"
    return _select(ledger, where, status, session)


def open_on_code(ledger: Ledger) -> list[StoredFinding]:
    return _select(ledger, "status = 'open' AND coalesce(path, content_id) IS NOT NULL")


def count_open(ledger: Ledger) -> int:
    return int(ledger.column("SELECT COUNT(*) FROM findings WHERE status = 'open'")[0])


def pulled_line_hashes(ledger: Ledger) -> list[str]:
    sql = "SELECT lines_hash FROM findings WHERE principal IS NOT NULL AND lines_hash IS NOT NULL"
    return ledger.column(sql)


def save(ledger: Ledger, finding: StoredFinding) -> None:
    """Store a change that was made here, which the team has yet to hear of."""
    ledger.put("findings", finding)
    outbox.post(ledger, "finding", finding.finding_id)


def save_pulled(ledger: Ledger, finding: StoredFinding) -> None:
    ledger.put("findings", finding)


def forget_pulled(ledger: Ledger, finding_id: str) -> None:
    ledger.run("DELETE FROM findings WHERE finding_id = ? AND principal IS NOT NULL", finding_id)
