"""Makes a `Report` from the ledger."""

import json
from collections import defaultdict
from functools import partial
from itertools import groupby
from typing import NamedTuple, get_args

from auwai import coverage
from auwai.changes import changes_since
from auwai.findings import list_findings
from auwai.indexing.indexer import skipped_files
from auwai.indexing.listing import list_files
from auwai.indexing.source import is_notebook
from auwai.ledger import IN_LIST, Ledger, as_list, chunks, reads
from auwai.ledger.chunks import Chunk
from auwai.reports.record import ChunkCoverage, ChunkFact, Diff, FileCoverage, Report
from auwai.workspace import Workspace
from auwai_protocol.coverage import COMPLETE, FACT, READ, credit, tally
from auwai_protocol.redaction import redact
from auwai_protocol.terms import Severity

_FACTS = f"""
    SELECT chunk_id, kind, text, start_line, iif(source = 'agent', author, NULL) FROM known_facts
    WHERE chunk_id {IN_LIST} ORDER BY id
"""


class _Visit(NamedTuple):
    chunk_id: str
    readers: list[str]
    ranges: reads.Ranges  # in the chunk's lines


def gather(workspace: Workspace, ref: str | None = None, *, of_team: bool = False) -> Report:
    """The team's coverage is as it was when last pulled."""
    ledger, names = workspace.ledger, list_files(workspace.root).names
    with ledger.reading():
        marks = (coverage.team_marks if of_team else coverage.own_marks)(ledger)
        visits = (_team_visits if of_team else _own_visits)(ledger)
        shown, findings = chunks.current(ledger), list_findings(ledger)
        flags = credit({chunk.chunk_id: chunk.content_id for chunk in shown}, marks)
        diff = None
        if ref is not None:
            base, changed = changes_since(workspace.root, ledger, ref)
            diff, shown = Diff(ref, base), [c for c in shown if c.chunk_id in changed]
            flags = {key: value | FACT for key, value in flags.items()}  # as `measure` counts
            paths = {chunk.path for chunk in shown}
            findings = [finding for finding in findings if finding.path in paths]
        counts = tally(flags[chunk.chunk_id] for chunk in shown)
        findings.sort(key=lambda finding: -get_args(Severity).index(finding.severity))
        return Report(
            repo_id=workspace.repo_id,
            snapshot=workspace.snapshot,
            of_team=of_team,
            diff=diff,
            counts=counts._replace(semantic_coverage=1.0) if diff and not shown else counts,
            skipped_files=len(skipped_files(ledger)),
            files=[
                FileCoverage(
                    path,
                    names.get(path, path),
                    is_notebook(path),
                    [_coverage_of(chunk, flags, visits[chunk.content_id]) for chunk in held],
                )
                for path, held in groupby(shown, lambda chunk: chunk.path)
            ],
            findings=[finding._replace(text=redact(finding.text)) for finding in findings],
            facts=partial(_facts_of, ledger, shown),
        )


def _facts_of(ledger: Ledger, shown: list[Chunk]) -> defaultdict[str, list[ChunkFact]]:
    facts = defaultdict(list)
    rows = ledger.run(_FACTS, as_list(chunk.chunk_id for chunk in shown))
    for chunk_id, kind, text, line, author in rows:
        facts[chunk_id].append(ChunkFact(kind, redact(text), line, author))
    return facts


def _own_visits(ledger: Ledger) -> defaultdict[str, list[_Visit]]:
    visits = defaultdict(list)
    for reader, chunk, ranges in reads.history(ledger, "1"):
        visits[chunk.content_id].append(_Visit(chunk.chunk_id, [reader.author], ranges))
    return visits


def _team_visits(ledger: Ledger) -> defaultdict[str, list[_Visit]]:
    visits = defaultdict(list)
    rows = ledger.run("SELECT chunk_id, content_id, readers FROM team_marks")
    for chunk_id, content_id, readers in rows:
        visits[content_id].append(_Visit(chunk_id, json.loads(readers), []))
    return visits


def _coverage_of(chunk: Chunk, flags: dict[str, int], same_text: list[_Visit]) -> ChunkCoverage:
    """`flags` has the whole snapshot. A chunk that is not in it has moved, and left its reads."""
    own = flags[chunk.chunk_id]
    visits: list[_Visit] = []
    if own & READ:
        visits = [v for v in same_text if v.chunk_id == chunk.chunk_id or v.chunk_id not in flags]
    seen = reads.merged(lines for visit in visits for lines in visit.ranges)
    spans = reads.in_file(chunk, [(1, chunk.length)] if own & COMPLETE else seen)
    return ChunkCoverage(
        chunk.chunk_id,
        chunk.start_line,
        chunk.end_line,
        chunk.symbol and redact(chunk.symbol),
        chunk.tokens,
        own,
        [(span.start_line, span.end_line) for span in spans],
        sorted({reader for visit in visits for reader in visit.readers}),
    )
