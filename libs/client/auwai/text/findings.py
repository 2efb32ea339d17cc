"""Findings."""

from collections.abc import Sequence

from auwai.findings.finding import Finding
from auwai.text.phrases import framed, limited, one_line, place, signature
from auwai.text.view import Table, View
from auwai_protocol import limits


def findings_view(found: Sequence[Finding], limit: int | None) -> View:
    shown, remarks = limited(found, limit, "findings")
    headings = "ID", "Severity", "Status", "Code", "Where", "Finding"
    return View(map(finding_row, shown), remarks, Table(headings, map(_cells, shown)))


def finding_view(finding: Finding) -> View:
    return View([finding_row(finding)])


def _cells(finding: Finding, width: int = limits.NOTE_CHARS) -> tuple[str, ...]:
    where = place(finding.path, finding.start_line, finding.end_line)
    text = f"{framed(finding.text, width)}  [{signature(finding.author, finding.principal)}]"
    state = finding.severity, finding.status, finding.freshness
    return one_line(finding.finding_id)[:12], *state, where, text


def finding_row(finding: Finding, width: int = limits.NOTE_CHARS) -> str:
    return "{}  {:8}  {:9}  {:7}  {}  {}".format(*_cells(finding, width))
