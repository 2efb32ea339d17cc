"""One finding in full: its lines then and now, and its history."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from auwai.anchors.locating import past_of
from auwai.anchors.location import Anchor
from auwai.checkout.spans import Span
from auwai.errors import AuwaiError
from auwai.findings.finding import Finding, finding_named, judged
from auwai.ledger import Ledger, chunks, findings, history, team
from auwai.parsing.fingerprints import lines_hash
from auwai_protocol.freshness import HOLDING, PRESENT
from auwai_protocol.history import Entry
from auwai_protocol.terms import FindingAction, Severity, rfc3339


class Lines(NamedTuple):
    """Some lines of a file, with their text if this checkout knows it."""

    path: str
    start_line: int
    end_line: int
    text: str | None


class HistoryEntry(NamedTuple):
    """One change to a finding, or a comment on it."""

    action: FindingAction
    text: str | None  # a comment, the reason for a status, or an edit's new text
    was: str | None  # the text before that edit
    severity: Severity | None
    lines: Lines | None  # if an edit gave it other lines
    author: str
    principal: str | None  # None for what was done here, until a service has said who that is
    at: str


class FindingDetail(NamedTuple):
    """A finding, its lines when it was recorded and now, and what has happened to it since."""

    finding: Finding
    created_at: str
    restored_by: str | None
    then: Lines | None
    now: Lines | None
    history: list[HistoryEntry]


def detail_of(ledger: Ledger, prefix: str) -> FindingDetail:
    stored = finding_named(ledger, prefix)
    finding, then, now = judged(ledger, stored), None, None
    if stored.cited and finding.path and finding.freshness in PRESENT:
        span = Span(finding.path, finding.start_line or 1, finding.end_line or 1)
        now = Lines(*span, _joined(chunks.lines_at(ledger, span)))
    if stored.cited and stored.path:
        anchor = Anchor.of(stored.cited)
        is_same = now and finding.freshness in HOLDING
        text = now.text if now and is_same else _old_text(ledger, stored.finding_id, anchor)
        then = Lines(*anchor.recorded, text)
    own = ledger.meta["principal"] or None
    entries = [_shown(each, own) for each in history.of_finding(ledger, stored.finding_id)]
    restored_by = team.restorer_of(ledger, stored.finding_id)
    return FindingDetail(finding, rfc3339(stored.created_at), restored_by, then, now, entries)


def _shown(entry: Entry, own_principal: str | None) -> HistoryEntry:
    lines = Lines(*Anchor.of(entry.anchor).recorded, None) if entry.anchor else None
    by = entry.author, entry.principal or own_principal
    return HistoryEntry(
        entry.action, entry.text, entry.was, entry.severity, lines, *by, rfc3339(entry.at)
    )


def _old_text(ledger: Ledger, finding_id: str, anchor: Anchor) -> str | None:
    """A teammate's finding brings only a hash of its lines, so they have to be found here."""
    with suppress(AuwaiError):  # a clone may lack old versions
        for lines in _candidates(ledger, finding_id, anchor):
            if lines and lines_hash(lines) == anchor.lines_hash:
                return _joined(lines)
    return None


def _candidates(ledger: Ledger, finding_id: str, anchor: Anchor) -> Iterator[list[str]]:
    from auwai.parsing.decoding import Skipped, lines_in

    yield findings.kept_lines(ledger, finding_id)
    if chunk := chunks.last_known(ledger, anchor.chunk_id or ""):
        yield chunks.lines_of(ledger, chunk)[anchor.start_line - 1 : anchor.end_line]
    path, first, last = anchor.recorded
    for data in past_of(ledger).versions(path):
        with suppress(Skipped):
            yield lines_in(path, data).lines[first - 1 : last]


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
