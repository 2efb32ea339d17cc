"""The dashboard's map as one file, which opens from a disk and asks for nothing else."""

import base64
import hashlib
import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from auwai.errors import BadInput
from auwai.findings.finding import Finding
from auwai.ledger import now
from auwai.reports.record import ChunkCoverage, ChunkFact, FileCoverage, Report
from auwai_dashboard import read_file
from auwai_dashboard.code_hosts import code_url, parse_code_urls
from auwai_protocol.coverage import READ, is_covered
from auwai_protocol.freshness import PRESENT
from auwai_protocol.terms import rfc3339

_ENTRY = "report.js"
_STYLES = ("styles/base.css", "styles/map.css", "styles/views.css")
_IMPORT = re.compile(r'\b(from|import) "(\.[^"]+)";')

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>Auwai</title>
<link rel="icon" href="{icon}">
<link rel="stylesheet" nonce="{nonce}" href="{style}">
<script type="application/json" id="report">{data}</script>
<script type="importmap" nonce="{nonce}">{imports}</script>
<script type="module" nonce="{nonce}">import "{entry}";</script>
<body><noscript>This report needs JavaScript.</noscript></body>
</html>
"""


def render(report: Report) -> str:
    # Without `<`, no text can end the element that holds it.
    data = json.dumps(_data(report), separators=(",", ":")).replace("<", r"\u003c")
    nonce = hashlib.sha256(data.encode()).hexdigest()  # which the data cannot contain
    return _PAGE.format(
        policy=f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}';"
        " img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
        nonce=nonce,
        icon=_data_url("image/svg+xml", _static("icon.svg")),
        style=_data_url("text/css", "".join(map(_static, _STYLES))),
        data=data,
        imports=json.dumps({"imports": _modules(_ENTRY)}),
        entry=_ENTRY,
    )


def _static(name: str) -> str:
    return read_file(name).text


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"


def _modules(entry: str) -> dict[str, str]:
    """By name. A module in a data URL has no folder, so its relative imports become such names."""
    modules: dict[str, str] = {}
    wanted = [entry]

    def by_name(match: re.Match[str]) -> str:
        wanted.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2])))
        return f'{match[1]} "{wanted[-1]}";'

    while wanted:
        if (name := wanted.pop()) not in modules:
            modules[name] = _data_url("text/javascript", _IMPORT.sub(by_name, _static(name)))
    return modules


def _data(report: Report) -> dict[str, Any]:
    """Files and chunks have the keys that the API gives them."""
    facts, placed = report.facts(), defaultdict(list)
    for finding in report.findings:
        if finding.freshness in PRESENT:
            placed[finding.path].append(finding)
    files = [*report.files, *(FileCoverage(path, path, False, []) for path in report.empty_files)]
    labels = report.labels()
    return {
        "repo_id": report.repo_id,
        "snapshot": report.snapshot,
        "branch": labels.branch,
        "commit": labels.commit,
        "dirty": labels.dirty,
        "created_at": rfc3339(now()),
        "code_url": _code_url(report.repo_id),
        "of_team": report.of_team,
        "diff": report.diff and report.diff.ref,
        "files": [_file(file, placed[file.path], facts) for file in files],
        "findings": [it._asdict() | {"markdown": _markdown(it.text)} for it in report.findings],
    }


def _code_url(repo_id: str) -> str | None:
    try:
        return code_url(parse_code_urls(os.environ.get("AUWAI_CODE_URLS", "")), repo_id)
    except ValueError as error:
        raise BadInput(f"AUWAI_CODE_URLS: {error}") from None


def _markdown(text: str) -> object:
    from auwai_dashboard.markdown import markdown_tree  # slow to load, and no other format needs it

    return markdown_tree(text)


def _file(
    file: FileCoverage, findings: list[Finding], facts: Mapping[str, list[ChunkFact]]
) -> dict[str, Any]:
    chunks = [_chunk(chunk, findings, facts.get(chunk.chunk_id, [])) for chunk in file.chunks]
    return {
        "path": file.path,
        **file.weights._asdict(),
        "open_findings": sum(finding.is_open for finding in findings),
        "chunks": chunks,
    }


def _chunk(chunk: ChunkCoverage, in_file: list[Finding], facts: list[ChunkFact]) -> dict[str, Any]:
    findings = [
        it
        for it in in_file
        if (it.start_line or 0) <= chunk.end_line and chunk.start_line <= (it.end_line or 0)
    ]
    return {
        "start_line": chunk.start_line,
        "end_line": chunk.end_line,
        "tokens": chunk.tokens,
        "read": bool(chunk.flags & READ),
        "complete": chunk.is_complete,
        "covered": is_covered(chunk.flags),
        "about": chunk.symbol,
        "open_findings": sum(finding.is_open for finding in findings),
        "readers": [
            {"author": name, "complete": name not in chunk.partial_readers}
            for name in chunk.readers
        ],
        "finding_ids": [finding.finding_id for finding in findings],
        # As arrays, since they are most of the file. An extracted fact is code, not Markdown.
        "facts": [[*fact, _markdown(fact.text)] if fact.author else fact for fact in facts],
    }
