"""Recording findings, changing their status, and judging them against the checkout."""

import os
from itertools import islice
from typing import NamedTuple

from auwai.advice import Step
from auwai.anchors.anchor import Anchor, anchor_at, locate
from auwai.arguments import bounded, by_prefix
from auwai.checkout.spans import Chunk, Span, lies_in
from auwai.errors import NotFound
from auwai.ledger import Ledger, findings, now
from auwai.ledger.findings import StoredFinding
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.terms import FindingKind, FindingStatus, Freshness, Severity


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
    kind: FindingKind = "finding"

    def touches(self, lines: Span | Chunk) -> bool:
        first, last = self.start_line or 0, self.end_line or 0
        return self.path == lines.path and first <= lines.end_line and lines.start_line <= last


class Filter(NamedTuple):
    """Which findings to list. None stands for any."""

    status: FindingStatus | None = None
    severity: Severity | None = None
    freshness: Freshness | None = None
    kind: FindingKind | None = None
    author: str | None = None
    session: str | None = None


def add_finding(
    workspace: Workspace,
    text: str,
    span: Span | None = None,
    severity: Severity = "info",
    finding_id: str | None = None,
    kind: FindingKind = "finding",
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
        kind=kind,
    )
    with ledger.writing():
        if span:
            finding = finding._replace(**anchor_at(ledger, span)._asdict())
        if earlier := findings.get(ledger, finding.finding_id):
            finding = earlier._replace(text=finding.text)
        findings.save(ledger, finding)
    return judged(ledger, finding)


def list_findings(
    ledger: Ledger, wanted: Filter, within: str = ".", most: int | None = None
) -> list[Finding]:
    """Only those that pass the other tests are judged, since that takes a look at the code."""
    plain = {name: v for name, v in wanted._asdict().items() if v and name != "freshness"}
    stored = findings.matching(ledger, wanted.status, wanted.session)
    found = (judged(ledger, it) for it in stored if plain.items() <= it._asdict().items())
    there = (it for it in found if lies_in(it.path or "", within))
    return list(islice((it for it in there if wanted.freshness in (None, it.freshness)), most))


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
    if finding.cited is None:
        return Finding(**fields, freshness="fresh")
    freshness, span = locate(ledger, Anchor(*finding.cited[:-1]))
    return Finding(**fields | (span._asdict() if span.path else {}), freshness=freshness)
