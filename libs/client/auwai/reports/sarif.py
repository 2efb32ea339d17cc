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


def render(report: Report) -> str:
    files = {file.path: file for file in report.files}
    live = (finding for finding in report.open_findings if finding.freshness not in LOST)
    run = {
        "tool": {"driver": {"name": "Auwai", "version": VERSION, "rules": [*map(_rule, _LEVELS)]}},
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The root of the checkout."}}},
        "results": [_result(finding, files.get(finding.path or "")) for finding in live],
        "properties": {"snapshot": report.snapshot, **report.counts._asdict()},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(severity: Severity) -> dict[str, Any]:
    return {
        "id": f"finding/{severity}",
        "shortDescription": {"text": f"An agent's finding of {severity} severity"},
        "defaultConfiguration": {"level": _LEVELS[severity]},
    }


def _result(finding: Finding, file: FileCoverage | None) -> dict[str, Any]:
    about = "severity", "freshness", "author", "principal"
    return {
        "ruleId": f"finding/{finding.severity}",
        "level": _LEVELS[finding.severity],
        "message": {"text": _literal(finding.text)},
        "locations": [{"physicalLocation": _location(finding, file)}],
        "partialFingerprints": {"findingId/v1": finding.finding_id},
        "properties": {name: getattr(finding, name) for name in about},
    }


def _location(finding: Finding, file: FileCoverage | None) -> dict[str, Any]:
    """Code scanning wants every result somewhere, so a finding on no file is put at the root."""
    uri = quote(file.name_on_disk) if file else "."
    location: dict[str, Any] = {"artifactLocation": {"uri": uri, "uriBaseId": _ROOT}}
    if file and not file.is_notebook:
        location["region"] = {"startLine": finding.start_line, "endLine": finding.end_line}
    return location


def _literal(text: str) -> str:
    """Even in a plain message, `{0}` is a placeholder and `[text](target)` is a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return text.replace("{", "{{").replace("}", "}}")
