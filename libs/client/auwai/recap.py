"""What a session has read, found and claimed: enough to restore an agent's lost context."""

from itertools import groupby
from typing import Literal, NamedTuple

from auwai.findings import Finding, list_findings
from auwai.ledger import Ledger, chunks, reads
from auwai.ledger.chunks import Span
from auwai.verify.claims import Claim, list_claims
from auwai.workspace import Workspace


class ReadLines(NamedTuple):
    path: str
    start_line: int
    end_line: int
    freshness: Literal["fresh", "changed"]  # changed lines are given as they were when read


class Recap(NamedTuple):
    session: str
    title: str | None
    reads: list[ReadLines]
    findings: list[Finding]
    claims: list[Claim]


def recap(workspace: Workspace) -> Recap:
    ledger, session = workspace.ledger, workspace.session
    return Recap(
        session.name,
        session.title,
        _reads(ledger, session.name),
        list_findings(ledger, session=session.name),
        list_claims(ledger, session=session.name),
    )


def _reads(ledger: Ledger, session: str) -> list[ReadLines]:
    current, changed = list[Span](), list[Span]()
    for _, chunk, ranges in reads.history(ledger, "session = ?", session):
        heirs = chunks.current(ledger, "content_id = ?", chunk.content_id)
        heirs.sort(key=lambda heir: heir.chunk_id != chunk.chunk_id)
        if heirs:
            current += reads.in_file(heirs[0], ranges)
            continue
        old = reads.in_file(chunk, ranges)
        if not all(_was_read_again(ledger, session, span) for span in old):
            changed += old
    return sorted(
        [ReadLines(*span, "fresh") for span in _joined(current)]
        + [ReadLines(*span, "changed") for span in _joined(changed)]
    )


def _was_read_again(ledger: Ledger, session: str, span: Span) -> bool:
    successors = chunks.overlapping(ledger, span)
    return bool(successors) and reads.has_seen(ledger, session, span)


def _joined(spans: list[Span]) -> list[Span]:
    return [
        Span(path, *lines)
        for path, group in groupby(sorted(spans), lambda span: span.path)
        for lines in reads.merged(span[1:] for span in group)
    ]
