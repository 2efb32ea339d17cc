"""Makes a `Report` from the ledger."""

import json
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from auwai import coverage
from auwai.changes import changes_since
from auwai.findings import list_findings
from auwai.indexing.indexer import skipped_files
from auwai.indexing.listing import list_files
from auwai.indexing.source import is_notebook
from auwai.ledger import Ledger, chunks, reads
from auwai.ledger.chunks import Chunk
from auwai.reports.record import ChunkCoverage, Diff, FileCoverage, ReadState, Report
from auwai.workspace import Workspace
from auwai_protocol.coverage import COMPLETE, FACT, READ, credit, is_covered
from auwai_protocol.redaction import redact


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
        diff = changed = None
        if ref is not None:
            base, changed = changes_since(workspace.root, ledger, ref)
            diff, shown = Diff(ref, base), [c for c in shown if c.chunk_id in changed]
            flags = {key: value | FACT for key, value in flags.items()}  # as `measure` counts
            paths = {chunk.path for chunk in shown}
            findings = [finding for finding in findings if finding.path in paths]
        return Report(
            repo_id=workspace.repo_id,
            snapshot=workspace.snapshot,
            of_team=of_team,
            diff=diff,
            counts=coverage.measure(ledger, marks, changed).counts,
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
        )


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
    state: ReadState = "unread"
    visits: list[_Visit] = []
    if flags[chunk.chunk_id] & READ:
        state = "complete" if flags[chunk.chunk_id] & COMPLETE else "partial"
        visits = [v for v in same_text if v.chunk_id == chunk.chunk_id or v.chunk_id not in flags]
    seen = reads.merged(lines for visit in visits for lines in visit.ranges)
    spans = reads.in_file(chunk, [(1, chunk.length)] if state == "complete" else seen)
    return ChunkCoverage(
        chunk.chunk_id,
        chunk.start_line,
        chunk.end_line,
        chunk.symbol,
        chunk.tokens,
        state,
        is_covered(flags[chunk.chunk_id]),
        [(span.start_line, span.end_line) for span in spans],
        sorted({reader for visit in visits for reader in visit.readers}),
    )
