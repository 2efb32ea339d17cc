"""Findings: an agent's notes, judged against the code as it is now."""

import os
from typing import NamedTuple, get_args

from auwai.anchors import Anchor, Freshness, anchor_at, locate
from auwai.errors import BadInput, NotFound, bounded
from auwai.ledger import Ledger, chunks, now, outbox
from auwai.ledger.chunks import Chunk, Span
from auwai.successors import OPENING_CHARS, opening
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.terms import FindingStatus, Severity


class StoredFinding(NamedTuple):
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


class Finding(NamedTuple):
    finding_id: str
    text: str
    path: str | None
    start_line: int | None
    end_line: int | None
    severity: Severity
    status: FindingStatus
    freshness: Freshness
    author: str
    principal: str | None

    def touches(self, lines: Span | Chunk) -> bool:
        first, last = self.start_line or 0, self.end_line or 0
        return self.path == lines.path and first <= lines.end_line and lines.start_line <= last


def stored(ledger: Ledger, where: str, *values: object) -> list[StoredFinding]:
    clauses = f"FROM findings WHERE {where} ORDER BY created_at, finding_id"
    return ledger.select(StoredFinding, clauses, *values)


def add_finding(
    workspace: Workspace,
    text: str,
    span: Span | None = None,
    severity: Severity = "info",
    finding_id: str | None = None,
) -> Finding:
    """A `finding_id` that is already recorded gets the new text."""
    ledger = workspace.ledger
    finding = StoredFinding(
        finding_id=finding_id or os.urandom(16).hex(),
        text=bounded("the text", text, limits.NOTE_CHARS),
        severity=severity,
        snapshot=workspace.snapshot,
        author=workspace.author,
        created_at=now(),
        session=workspace.session.name,
    )
    with ledger.writing():
        if span:
            finding = finding._replace(**anchor_at(ledger, span)._asdict())
        for earlier in stored(ledger, "finding_id = ?", finding.finding_id):
            finding = earlier._replace(text=finding.text)
        _save(ledger, finding)
    return _judged(ledger, finding)


def list_findings(
    ledger: Ledger, status: FindingStatus | None = None, session: str | None = None
) -> list[Finding]:
    where = "(?1 IS NULL OR status = ?1) AND (?2 IS NULL OR session = ?2)"
    return [_judged(ledger, finding) for finding in stored(ledger, where, status, session)]


def open_findings_near(ledger: Ledger, near: list[Chunk]) -> list[Finding]:
    """Those in the chunks' files, the gravest first. They may have moved there with their code."""
    paths = {chunk.path for chunk in near}
    lines = (line for chunk in near for line in chunks.lines_of(ledger, chunk))
    openings, names = set(map(opening, lines)), {_name(path) for path in paths}
    contents = {chunk.content_id for chunk in near}

    def may_be_near(finding: StoredFinding) -> bool:
        if finding.path in paths or finding.content_id in contents:
            return True
        has_first_line = (finding.lines_hash or "")[:OPENING_CHARS] in openings
        is_alike = has_first_line or _name(finding.path or "") in names
        return is_alike and not chunks.by_id(ledger, [finding.chunk_id or ""])

    located = stored(ledger, "status = 'open' AND coalesce(path, content_id) IS NOT NULL")
    judged = (_judged(ledger, finding) for finding in filter(may_be_near, located))
    live = (finding for finding in judged if finding.freshness != "gone" and finding.path in paths)
    return sorted(live, key=lambda finding: -get_args(Severity).index(finding.severity))


def set_status(ledger: Ledger, prefix: str, status: FindingStatus) -> Finding:
    prefix = bounded("the finding's id", prefix, limits.ID_CHARS)
    with ledger.writing():
        found = stored(ledger, "finding_id = ?", prefix)
        found = found or stored(ledger, "instr(finding_id, ?) = 1", prefix)
        if not found:
            raise NotFound(f"no finding is called {prefix}; see `auwai findings list`")
        if len(found) > 1:
            raise BadInput(f"{len(found)} findings start with {prefix}; give more of the id")
        finding = found[0]
        if finding.status != status:
            finding = finding._replace(status=status, status_version=finding.status_version + 1)
            _save(ledger, finding)
    return _judged(ledger, finding)


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _save(ledger: Ledger, finding: StoredFinding) -> None:
    ledger.put("findings", finding)
    outbox.post(ledger, "finding", finding.finding_id)


def _judged(ledger: Ledger, finding: StoredFinding) -> Finding:
    fields = {name: value for name, value in finding._asdict().items() if name in Finding._fields}
    if not (finding.path or finding.chunk_id):
        return Finding(**fields, freshness="fresh")
    # Another client may have sent a chunk or a path alone.
    first = finding.start_line or 1
    lines = first, max(finding.end_line or 1, first), finding.chunk_start, finding.lines_hash
    anchor = Anchor(finding.chunk_id, finding.content_id, finding.path or "", *lines)
    freshness, span = locate(ledger, anchor)
    return Finding(**fields | (span._asdict() if span.path else {}), freshness=freshness)
