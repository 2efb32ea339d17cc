"""The open findings on some code, for whoever is looking at it."""

from auwai.checkout.spans import Chunk
from auwai.findings.finding import Finding, judged
from auwai.ledger import Ledger, chunks, findings
from auwai.parsing.fingerprints import opening
from auwai_protocol.freshness import LOST
from auwai_protocol.terms import gravest_first


def open_findings_near(ledger: Ledger, near: list[Chunk]) -> list[Finding]:
    """The ones on the chunks' lines, gravest first. They may have moved there with their code."""
    openings = {opening(line) for chunk in near for line in chunks.lines_of(ledger, chunk)}
    stored = findings.perhaps_open_on(ledger, near, openings)
    live = (
        finding
        for finding in (judged(ledger, it, is_shown=False) for it in stored)
        if finding.is_open and finding.freshness not in LOST and any(map(finding.touches, near))
    )
    return sorted(live, key=lambda finding: gravest_first(finding.severity))
