"""Makes a `Report` from the ledger."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from auwai.checkout.labels import labels
from auwai.checkout.spans import Chunk, Ranges, Span, in_file, merged
from auwai.coverage.measure import measure
from auwai.findings.finding import Filter, list_findings
from auwai.indexing.listing import list_files
from auwai.ledger import Ledger, chunks, credit, facts, files, reads, team
from auwai.parsing.notebooks import is_notebook
from auwai.reports.record import ChunkCoverage, ChunkFact, Diff, FileCoverage, Report
from auwai.workspace import Workspace
from auwai_protocol.coverage import COMPLETE, successors
from auwai_protocol.redaction import redact
from auwai_protocol.terms import gravest_first


class _Reading(NamedTuple):
    chunk_id: str
    readers: list[str]
    ranges: Ranges  # in the chunk's lines


def build_report(workspace: Workspace, ref: str | None = None, *, of_team: bool = False) -> Report:
    """The team's coverage is as it was when last pulled."""
    ledger, names = workspace.ledger, list_files(workspace.root).names
    with ledger.reading():
        credits = credit.every(ledger, of_team=of_team)
        shown, flags, counts, base = measure(workspace, credits, ref)
        moves = successors({c.chunk_id: c.content_id for c in chunks.current(ledger)}, credits)
        readings = defaultdict(list)
        for each in _readings(ledger, of_team):
            readings[moves.get(each.chunk_id, each.chunk_id)].append(each)
        findings = list_findings(ledger, Filter(kind="finding"))
        paths = {chunk.path for chunk in shown}
        if ref is not None:
            findings = [finding for finding in findings if finding.path in paths]
        findings.sort(key=lambda finding: gravest_first(finding.severity))
        return Report(
            repo_id=workspace.repo_id,
            snapshot=workspace.snapshot,
            of_team=of_team,
            diff=Diff(ref, base) if ref is not None and base else None,
            counts=counts,
            skipped_files=len(files.skipped(ledger)),
            files=[
                FileCoverage(
                    path,
                    names.get(path, path),
                    is_notebook(path),
                    [_coverage_of(c, flags[c.chunk_id], readings[c.chunk_id]) for c in held],
                )
                for path, held in groupby(shown, lambda chunk: chunk.path)
            ],
            findings=[finding._replace(text=redact(finding.text)) for finding in findings],
            facts=partial(_facts_of, ledger, shown),
            line_at=lambda path, line: "".join(chunks.lines_at(ledger, Span(path, line, line))),
            empty_files=sorted(files.file_ids(ledger).keys() - paths) if ref is None else [],
            labels=partial(labels, workspace.root),
        )


def _facts_of(ledger: Ledger, shown: list[Chunk]) -> defaultdict[str, list[ChunkFact]]:
    found = defaultdict(list)
    for it in facts.of_chunks(ledger, (chunk.chunk_id for chunk in shown)):
        author = it.author if it.source == "agent" else None
        found[it.chunk_id].append(ChunkFact(it.kind, redact(it.text), it.start_line, author))
    return found


def _readings(ledger: Ledger, of_team: bool) -> Iterator[_Reading]:
    if of_team:
        return (_Reading(chunk_id, names, []) for chunk_id, names in team.readers(ledger).items())
    return (
        _Reading(it.chunk.chunk_id, [it.reader.author], it.ranges) for it in reads.every(ledger)
    )


def _coverage_of(chunk: Chunk, flags: int, readings: list[_Reading]) -> ChunkCoverage:
    seen = merged(lines for each in readings for lines in each.ranges)
    spans = in_file(chunk, [(1, chunk.length)] if flags & COMPLETE else seen)
    readers = {reader for each in readings for reader in each.readers}
    # The team's readings have no lines, so of a complete chunk they do not say who had them all.
    whole = (each for each in readings if each.ranges in ([], [(1, chunk.length)]))
    full = {reader for each in whole for reader in each.readers if flags & COMPLETE}
    return ChunkCoverage(
        chunk.chunk_id,
        chunk.start_line,
        chunk.end_line,
        chunk.symbol and redact(chunk.symbol),
        chunk.tokens,
        flags,
        [(span.start_line, span.end_line) for span in spans],
        sorted(readers),
        sorted(readers - full),
    )
