"""What a session has read, found and claimed: enough to restore an agent's lost context."""

from typing import Literal, NamedTuple

from auwai.checkout.spans import Span, in_file, joined
from auwai.findings.finding import Filter, Finding, list_findings
from auwai.ledger import Ledger, chunks, credit, reads
from auwai.verify.claims import Claim, list_claims
from auwai.workspace import Workspace


class ReadLines(NamedTuple):
    """Lines that the session has been given."""

    path: str
    start_line: int
    end_line: int
    freshness: Literal["fresh", "changed"]  # changed lines are given as they were when read


class Recap(NamedTuple):
    """What one session has read, found and claimed."""

    session: str
    title: str | None
    reads: list[ReadLines]
    confirmed: list[Span]  # fresh lines that a hook saw arrive. The others were only printed.
    findings: list[Finding]
    claims: list[Claim]


def recap(workspace: Workspace) -> Recap:
    ledger, session = workspace.ledger, workspace.session
    return Recap(
        session.name,
        session.title,
        *_reads(ledger, session.name),
        list_findings(ledger, Filter(kind="finding", session=session.name)),
        list_claims(ledger, session=session.name),
    )


def _reads(ledger: Ledger, session: str) -> tuple[list[ReadLines], list[Span]]:
    current, changed, confirmed = list[Span](), list[Span](), list[Span]()
    for read in reads.of_session(ledger, session):
        if holder := credit.holder(ledger, read.chunk):
            current += in_file(holder, read.ranges)
            confirmed += in_file(holder, read.confirmed)
            continue
        old = in_file(read.chunk, read.ranges)
        if not all(_was_read_again(ledger, session, span) for span in old):
            changed += old
    lines = [ReadLines(*span, "fresh") for span in joined(current)]
    lines += (ReadLines(*span, "changed") for span in joined(changed))
    return sorted(lines), joined(confirmed)


def _was_read_again(ledger: Ledger, session: str, span: Span) -> bool:
    return bool(chunks.overlapping(ledger, span)) and reads.has_seen(ledger, session, span)
