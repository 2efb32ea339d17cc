"""Open findings as a SARIF 2.1.0 log, for code scanning and editors."""

import json
import re
from typing import Any
from urllib.parse import quote

from auwai.findings.finding import Finding
from auwai.reports.record import FileCoverage, Report
from auwai_protocol import VERSION
from auwai_protocol.freshness import LOST
from auwai_protocol.terms import Severity

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS: dict[Severity, str] = {
    "critical": "error",
    "high": "error",
    "medium": "warning",
    "low": "note",
    "info": "note",
}
_ROOT = "SRCROOT"
_MOST_RESULTS = 25_000  # GitHub refuses a run that has more
_ABOUT = "A coding agent has recorded a possible defect in these lines. Nobody may have checked it."
_HELP = (
    "See its history with `auwai findings show ID`, where ID is the result's findingId. "
    "Close it with `auwai findings resolve ID` or `auwai findings dismiss ID`."
)


def render(report: Report) -> str:
    files = {file.path: file for file in report.files}
    live = [it for it in report.open_findings if it.freshness not in LOST][:_MOST_RESULTS]
    run = {
        "tool": {"driver": {"name": "Auwai", "version": VERSION, "rules": [*map(_rule, _LEVELS)]}},
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The root of the checkout."}}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(report, it, files.get(it.path or "")) for it in live],
        "properties": {"snapshot": report.snapshot, **report.counts._asdict()},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(severity: Severity) -> dict[str, Any]:
    return {
        "id": f"finding/{severity}",
        "shortDescription": {"text": f"An agent's finding of {severity} severity"},
        "fullDescription": {"text": _ABOUT},
        "help": {"text": _HELP},
        "defaultConfiguration": {"level": _LEVELS[severity]},
    }


def _result(report: Report, finding: Finding, file: FileCoverage | None) -> dict[str, Any]:
    about = "severity", "freshness", "author", "principal"
    return {
        "ruleId": f"finding/{finding.severity}",
        "level": _LEVELS[finding.severity],
        "message": {"text": _literal(finding.text)},
        "locations": [{"physicalLocation": _location(report, finding, file)}],
        "partialFingerprints": {
            "findingId/v1": finding.finding_id,
            # GitHub reads no other. A hash of the line would make one alert of two findings on it.
            "primaryLocationLineHash": f"{finding.finding_id}:1",
        },
        "properties": {name: getattr(finding, name) for name in about},
    }


def _location(report: Report, finding: Finding, file: FileCoverage | None) -> dict[str, Any]:
    """Code scanning wants every result on some lines, so one that has none is put at the start."""
    first, last, width = 1, 1, 0
    if file and not file.is_notebook and finding.start_line and finding.end_line:
        first, last = finding.start_line, finding.end_line
        width = len(report.line_at(file.path, last))
    uri = quote(file.name_on_disk) if file else "."
    return {
        "artifactLocation": {"uri": uri, "uriBaseId": _ROOT},
        "region": {"startLine": first, "endLine": last, "startColumn": 1, "endColumn": width + 1},
    }


def _literal(text: str) -> str:
    """Even in a plain message, `{0}` is a placeholder and `[text](target)` is a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return text.replace("{", "{{").replace("}", "}}")
