"""Stored findings. Lists hold the oldest first."""

from typing import NamedTuple

from auwai.ledger import notes, outbox
from auwai.ledger.connection import Ledger, starts_with
from auwai.ledger.notes import Cited, Part, StoredNote
from auwai_protocol.terms import FindingKind, FindingStatus, Severity

_OPEN = "status = 'open' AND kind = 'finding'"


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
    kind: FindingKind = "finding"

    @property
    def cited(self) -> Cited | None:
        """Another client may have sent a chunk or a path alone."""
        if not (self.path or self.chunk_id):
            return None
        first = self.start_line or 1
        lines = first, max(self.end_line or 1, first), self.chunk_start, self.lines_hash
        return Cited(self.chunk_id, self.content_id, self.path or "", *lines)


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
    return _select(ledger, f"{_OPEN} AND coalesce(path, content_id) IS NOT NULL")


def count_open(ledger: Ledger) -> int:
    return int(ledger.column(f"SELECT COUNT(*) FROM findings WHERE {_OPEN}")[0])


def save(ledger: Ledger, finding: StoredFinding) -> None:
    """Store a change that was made here, which the team has yet to hear of."""
    store(ledger, finding)
    outbox.post(ledger, "finding", finding.finding_id)


def store(ledger: Ledger, finding: StoredFinding) -> None:
    """An open finding is a note too. So is a summary, which may come with a note of its own."""
    ledger.put("findings", finding)
    own = notes.get(ledger, finding.finding_id)
    if own and own.version:
        return
    if finding.status != "open":
        notes.forget(ledger, finding.finding_id)
        return
    citations = [finding.cited] if finding.cited else []
    parts = [Part(finding.text, citations=(0,) * len(citations))]
    origin = finding.snapshot, finding.session, finding.author, finding.principal
    note = StoredNote(
        finding.finding_id,
        finding.kind,
        None,
        parts,
        citations,
        0,
        False,
        *origin,
        finding.created_at,
    )
    notes.save(ledger, note)


def forget_pulled(ledger: Ledger, finding_id: str) -> None:
    sql = "DELETE FROM findings WHERE finding_id = ? AND principal IS NOT NULL"
    if ledger.run(sql, finding_id).rowcount:
        notes.forget(ledger, finding_id)
