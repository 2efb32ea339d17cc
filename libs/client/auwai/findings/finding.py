"""Recording findings, changing their status, and judging them against the checkout."""

import os
from typing import NamedTuple

from auwai.advice import Step
from auwai.anchors.anchor import Anchor, Freshness, anchor_at, locate
from auwai.arguments import bounded, by_prefix
from auwai.checkout.spans import Chunk, Span
from auwai.errors import NotFound
from auwai.ledger import Ledger, findings, now
from auwai.ledger.findings import StoredFinding
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.terms import FindingStatus, Severity


class Finding(NamedTuple):
    """A finding, at the lines where its code is now."""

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
        if earlier := findings.get(ledger, finding.finding_id):
            finding = earlier._replace(text=finding.text)
        findings.save(ledger, finding)
    return judged(ledger, finding)


def list_findings(
    ledger: Ledger, status: FindingStatus | None = None, session: str | None = None
) -> list[Finding]:
    return [judged(ledger, finding) for finding in findings.matching(ledger, status, session)]


def set_status(ledger: Ledger, prefix: str, status: FindingStatus) -> Finding:
    prefix = bounded("the finding's id", prefix, limits.ID_CHARS)
    with ledger.writing():
        finding = by_prefix("finding", prefix, findings.by_id_prefix(ledger, prefix))
        if finding is None:
            raise NotFound(f"no finding is called {prefix}; see ", Step.of("findings list"))
        if finding.status != status:
            finding = finding._replace(status=status, status_version=finding.status_version + 1)
            findings.save(ledger, finding)
    return judged(ledger, finding)


def judged(ledger: Ledger, finding: StoredFinding) -> Finding:
    fields = {name: value for name, value in finding._asdict().items() if name in Finding._fields}
    if not (finding.path or finding.chunk_id):
        return Finding(**fields, freshness="fresh")
    # Another client may have sent a chunk or a path alone.
    first = finding.start_line or 1
    lines = first, max(finding.end_line or 1, first), finding.chunk_start, finding.lines_hash
    anchor = Anchor(finding.chunk_id, finding.content_id, finding.path or "", *lines)
    freshness, span = locate(ledger, anchor)
    return Finding(**fields | (span._asdict() if span.path else {}), freshness=freshness)
