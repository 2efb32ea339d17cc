"""Recording findings, and judging them against the checkout."""

import os
from itertools import islice
from typing import NamedTuple

from auwai.advice import Step
from auwai.anchors.locating import for_showing, locate
from auwai.anchors.location import Anchor, anchor_at
from auwai.arguments import bounded, by_prefix
from auwai.checkout.spans import Chunk, Span, lies_in
from auwai.errors import NotFound
from auwai.ledger import Ledger, chunks, findings, now
from auwai.ledger.findings import StoredFinding
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.history import is_fixed_elsewhere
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
    fixed_elsewhere: bool = False  # it is resolved by a change that this checkout lacks
    repeats: str | None = None  # from `add`: the id of an open one that says much the same there

    @property
    def is_open(self) -> bool:
        """What is fixed elsewhere is still open here."""
        return self.status == "open" or self.fixed_elsewhere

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
            findings.keep_lines(ledger, finding.finding_id, chunks.lines_at(ledger, span))
        if earlier := findings.get(ledger, finding.finding_id):
            finding = earlier._replace(text=finding.text)
        findings.save(ledger, finding)
    return judged(ledger, finding)


def list_findings(
    ledger: Ledger, wanted: Filter, within: str = ".", most: int | None = None
) -> list[Finding]:
    """Only those that pass the other tests are judged, since that takes a look at the code."""
    plain = {name: v for name in ("severity", "kind", "author") if (v := getattr(wanted, name))}
    stored = findings.matching(ledger, wanted.status, wanted.session)
    found = (judged(ledger, it) for it in stored if plain.items() <= it._asdict().items())
    there = (it for it in found if lies_in(it.path or "", within))
    standing = (it for it in there if wanted.status != "open" or it.is_open)
    return list(islice((it for it in standing if wanted.freshness in (None, it.freshness)), most))


def finding_named(ledger: Ledger, prefix: str) -> StoredFinding:
    prefix = bounded("the finding's id", prefix, limits.ID_CHARS)
    if finding := by_prefix("finding", prefix, findings.by_id_prefix(ledger, prefix)):
        return finding
    raise NotFound(f"no finding is called {prefix}; see ", Step.of("findings list"))


def judged(ledger: Ledger, finding: StoredFinding, *, is_shown: bool = True) -> Finding:
    """One that is not shown is spared the look at git's history that `not_on_branch` takes."""
    stored = finding._asdict()
    fields = {name: value for name, value in stored.items() if name in Finding._fields}
    if finding.cited is None:
        return Finding(**fields, freshness="fresh")
    found = locate(ledger, anchor := Anchor.of(finding.cited))
    freshness, span = for_showing(ledger, anchor, found) if is_shown else found
    fields |= span._asdict() if span.path else {}
    return Finding(
        **fields, freshness=freshness, fixed_elsewhere=is_fixed_elsewhere(stored, freshness)
    )
