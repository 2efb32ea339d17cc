"""Findings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from auwai.text.phrases import (
    count,
    framed,
    limited,
    numbered,
    one_line,
    place,
    quoted,
    signature,
)
from auwai.text.view import Table, View
from auwai_protocol import limits
from auwai_protocol.freshness import in_words

if TYPE_CHECKING:
    from auwai.findings.detail import FindingDetail, HistoryEntry, Lines
    from auwai.findings.finding import Finding

_ID_CHARS = 12
_SHOWN_LINES, _SHOWN_WIDTH = 30, 200


def findings_view(found: Sequence[Finding], limit: int | None) -> View:
    shown, remarks = limited(found, limit, "findings")
    headings = "ID", "Severity", "Status", "Code", "Where", "Finding"
    return View(map(finding_row, shown), remarks, Table(headings, map(_cells, shown)))


def finding_view(finding: Finding) -> View:
    repeated = one_line(finding.repeats or "")[:_ID_CHARS]
    remark = f"It nearly repeats {repeated}, which is open on these lines; dismiss one of the two."
    return View([finding_row(finding)], [remark] if repeated else [])


def detail_view(detail: FindingDetail) -> View:
    finding, then, now = detail.finding, detail.then, detail.now
    lines = [finding_row(finding)]
    if then and not (now and now.text == then.text):
        lines += _excerpt("then", then)
    if now:
        lines += _excerpt("now, unchanged" if then and then.text == now.text else "now", now)
    recorded = f"{_minute(detail.created_at)}  recorded by {_by(finding)}"
    if detail.restored_by:
        recorded += f", as restored by {framed(detail.restored_by)}"
    return View([*lines, "== history", recorded, *map(_entry_row, detail.history)])


def _excerpt(when: str, lines: Lines) -> Iterator[str]:
    heading = f"== {when}: {place(*lines[:3])}"
    if lines.text is None:
        yield f"{heading} (this checkout never had that text)"
        return
    yield heading
    for _, line in islice(numbered(lines.text, lines.start_line), _SHOWN_LINES):
        yield line if len(line) <= _SHOWN_WIDTH else f"{line[:_SHOWN_WIDTH]}…"
    if (more := lines.text.count("\n") - _SHOWN_LINES) > 0:
        yield f"… and {count(more, 'more line')}"


def _entry_row(entry: HistoryEntry) -> str:
    said = [f"severity {entry.severity}"] if entry.severity else []
    if entry.lines:
        said.append(f"at {place(*entry.lines[:3])}")
    if entry.was or entry.text:  # a finding's present text is above
        said.append(f"it said {quoted(entry.was)}" if entry.was else quoted(entry.text or ""))
    row = f"{_minute(entry.at)}  {entry.action} by {_by(entry)}"
    return f"{row}: {', '.join(said)}" if said else row


def _by(it: Finding | HistoryEntry) -> str:
    return signature(it.author, it.principal)


def _minute(moment: str) -> str:
    return f"{moment[:10]} {moment[11:16]}Z"


def _cells(finding: Finding, width: int = limits.NOTE_CHARS) -> tuple[str, ...]:
    where = place(finding.path, finding.start_line, finding.end_line)
    text = f"{framed(finding.text, width)}  [{_by(finding)}]"
    status = "fixed elsewhere" if finding.fixed_elsewhere else finding.status
    state = finding.severity, status, in_words(finding.freshness)
    return one_line(finding.finding_id)[:_ID_CHARS], *state, where, text


def finding_row(finding: Finding, width: int = limits.NOTE_CHARS) -> str:
    return "{}  {:8}  {:9}  {:7}  {}  {}".format(*_cells(finding, width))
