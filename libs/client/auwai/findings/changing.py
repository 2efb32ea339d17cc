"""Changing a finding or commenting on it. Each is an entry in its history."""

import os
from functools import partial

from auwai.advice import Step
from auwai.anchors.location import anchor_at
from auwai.arguments import bounded
from auwai.checkout.spans import Span
from auwai.errors import BadInput
from auwai.findings.finding import Finding, finding_named, judged
from auwai.ledger import Ledger, chunks, findings, grounds, history, now, touches
from auwai.ledger.findings import StoredFinding
from auwai.ledger.grounds import Ground
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.freshness import Cited
from auwai_protocol.history import FIXED, Entry, edit, next_step, status_change
from auwai_protocol.terms import FindingStatus, Severity

_FIX_MILLIS = 3600 * 1000  # within which an edit counts as the fix of what was just resolved


def set_status(
    workspace: Workspace, prefix: str, status: FindingStatus, note: str | None = None
) -> Finding:
    ledger = workspace.ledger
    note = None if note is None else bounded("the note", note, limits.COMMENT_CHARS)
    with ledger.writing():
        finding = finding_named(ledger, prefix)
        blank, freshness = _blank(workspace, finding.finding_id), judged(ledger, finding).freshness
        entry = status_change(blank, finding._asdict(), status, note, freshness)
        return _record(ledger, finding, entry)


def edit_finding(
    workspace: Workspace, prefix: str, text: str | None, severity: Severity | None, at: Span | None
) -> Finding:
    ledger = workspace.ledger
    text = None if text is None else bounded("the text", text, limits.NOTE_CHARS)
    with ledger.writing():
        finding = finding_named(ledger, prefix)
        anchor = Cited(*anchor_at(ledger, at)) if at else None
        blank = _blank(workspace, finding.finding_id)
        entry = edit(blank, finding._asdict(), text, severity, anchor)
        if entry and entry.rewords and finding.principal not in (None, ledger.meta["principal"]):
            raise BadInput(
                f"finding {prefix} is another principal's, and only that can reword it; use ",
                Step.of("findings comment", prefix, "TEXT"),
            )
        if at:
            findings.keep_lines(ledger, finding.finding_id, chunks.lines_at(ledger, at))
        return _record(ledger, finding, entry)


def comment_on(workspace: Workspace, prefix: str, text: str) -> Finding:
    ledger, text = workspace.ledger, bounded("the comment", text, limits.COMMENT_CHARS)
    with ledger.writing():
        finding = finding_named(ledger, prefix)
        return _record(ledger, finding, _blank(workspace, finding.finding_id)._replace(text=text))


def resolve_unseen(workspace: Workspace, finding_id: str, note: str | None) -> None:
    """Resolve an open finding by its whole id, though this ledger may never have pulled it."""
    ledger = workspace.ledger
    with ledger.writing():
        if finding := findings.get(ledger, finding_id):
            if finding.status == "open":
                set_status(workspace, finding_id, "resolved", note)
        elif not history.of_finding(ledger, finding_id):
            blank = _blank(workspace, finding_id)
            history.save(ledger, blank._replace(action="resolved", text=note, status_version=1))


def notice_late_fixes(ledger: Ledger) -> None:
    """An agent may resolve a finding first, and change its lines afterwards."""
    touches.follow(ledger, "fixes_noticed_to", partial(_notice_fixes, ledger))


def _notice_fixes(ledger: Ledger, touched: set[Ground] | None) -> None:
    paths = None if touched is None else grounds.subjects_among(touched, "path")
    since = now() - _FIX_MILLIS
    for finding in findings.resolved_without_fix(ledger, paths, since):
        entries = history.of_finding(ledger, finding.finding_id)
        resolutions = [
            entry
            for entry in entries
            if (entry.action, entry.status_version) == ("resolved", finding.status_version)
            and entry.principal is None
            and entry.at >= since
        ]
        is_unfixed = resolutions and not any(entry.with_fix for entry in entries)
        if is_unfixed and judged(ledger, finding).freshness in FIXED:
            history.save(ledger, resolutions[0]._replace(with_fix=True))
            findings.store(ledger, finding)


def _blank(workspace: Workspace, finding_id: str) -> Entry:
    step = next_step(history.of_finding(workspace.ledger, finding_id))
    return Entry(os.urandom(16).hex(), finding_id, step, "commented", workspace.author, None, now())


def _record(ledger: Ledger, finding: StoredFinding, entry: Entry | None) -> Finding:
    if entry is None:
        return judged(ledger, finding)
    if len(history.of_finding(ledger, finding.finding_id)) < limits.ENTRIES_PER_FINDING:
        history.save(ledger, entry)
    elif entry.status:  # a full history must not freeze the status
        finding = finding._replace(status=entry.status, status_version=entry.status_version)
    else:
        raise BadInput(f"its history has {limits.ENTRIES_PER_FINDING} entries, which is the most")
    # A service of release 1.0 takes no history, but does take a finding's new status and wording.
    is_news = entry.status or (entry.action == "edited" and finding.principal is None)
    return judged(ledger, (findings.save if is_news else findings.store)(ledger, finding))
