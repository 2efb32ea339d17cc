"""Stored findings. Lists hold the oldest first."""

from typing import NamedTuple

from auwai.ledger import history, notes, outbox
from auwai.ledger.connection import Ledger, starts_with
from auwai.ledger.notes import Part, StoredNote
from auwai_protocol.freshness import Cited
from auwai_protocol.history import settled
from auwai_protocol.terms import FindingKind, FindingStatus, Severity

_MAY_BE_OPEN = "(status = 'open' OR with_fix) AND kind = 'finding'"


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
    with_fix: int = 0

    @property
    def cited(self) -> Cited | None:
        return Cited.of_finding(self._asdict())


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
    """Those that may be fixed elsewhere are among the open ones."""
    where = "(?1 IS NULL OR status = ?1 OR ?1 = 'open' AND with_fix)"
    where += " AND (?2 IS NULL OR session = ?2)"
    return _select(ledger, where, status, session)


def open_on_code(ledger: Ledger) -> list[StoredFinding]:
    return _select(ledger, f"{_MAY_BE_OPEN} AND coalesce(path, content_id) IS NOT NULL")


def any_may_be_open(ledger: Ledger) -> bool:
    return bool(ledger.column(f"SELECT 1 FROM findings WHERE {_MAY_BE_OPEN} LIMIT 1"))


def count_open(ledger: Ledger) -> int:
    sql = "SELECT COUNT(*) FROM findings WHERE status = 'open' AND kind = 'finding'"
    return int(ledger.column(sql)[0])


def save(ledger: Ledger, finding: StoredFinding) -> StoredFinding:
    """Store a change that was made here, which the team has yet to hear of."""
    outbox.post(ledger, "finding", finding.finding_id)
    return store(ledger, finding)


def store(ledger: Ledger, finding: StoredFinding) -> StoredFinding:
    """Returns it as its history leaves it."""
    entries = history.of_finding(ledger, finding.finding_id)
    finding = finding._replace(**settled(finding._asdict(), entries))
    ledger.put("findings", finding)
    _mirror(ledger, finding)
    return finding


def _mirror(ledger: Ledger, finding: StoredFinding) -> None:
    """An open finding is a note too. So is a summary, which may come with a note of its own."""
    own = notes.get(ledger, finding.finding_id)
    if own and own.version:
        return
    if finding.status != "open" and not finding.with_fix:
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


def keep_lines(ledger: Ledger, finding_id: str, lines: list[str]) -> None:
    ledger.run("REPLACE INTO finding_lines VALUES (?, ?)", finding_id, "\n".join(lines))


def kept_lines(ledger: Ledger, finding_id: str) -> list[str]:
    kept = ledger.column("SELECT text FROM finding_lines WHERE finding_id = ?", finding_id)
    return [line for text in kept for line in text.split("\n")]
