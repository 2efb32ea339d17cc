"""The open findings on some code, for whoever is looking at it."""

from auwai.checkout.spans import Chunk
from auwai.findings.finding import Finding, judged
from auwai.ledger import Ledger, chunks, findings
from auwai.ledger.findings import StoredFinding
from auwai.parsing.fingerprints import OPENING_CHARS, opening
from auwai_protocol.freshness import LOST
from auwai_protocol.terms import gravest_first


def open_findings_near(ledger: Ledger, near: list[Chunk]) -> list[Finding]:
    """The ones in the chunks' files, gravest first. They may have moved there with their code."""
    paths = {chunk.path for chunk in near}
    lines = (line for chunk in near for line in chunks.lines_of(ledger, chunk))
    openings, names = set(map(opening, lines)), {_name(path) for path in paths}
    contents = {chunk.content_id for chunk in near}

    def may_be_near(finding: StoredFinding) -> bool:
        if finding.path in paths or finding.content_id in contents:
            return True
        has_first_line = (finding.lines_hash or "")[:OPENING_CHARS] in openings
        is_alike = has_first_line or _name(finding.path or "") in names
        return is_alike and not chunks.by_id(ledger, [finding.chunk_id or ""])

    found = (
        judged(ledger, it, is_shown=False)
        for it in findings.open_on_code(ledger)
        if may_be_near(it)
    )
    live = (
        finding
        for finding in found
        if finding.is_open and finding.freshness not in LOST and finding.path in paths
    )
    return sorted(live, key=lambda finding: gravest_first(finding.severity))


def _name(path: str) -> str:
    return path.rpartition("/")[2]
