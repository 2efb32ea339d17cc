"""The open findings on lines that a session has just been given."""

from collections.abc import Sequence

from auwai.findings import Finding, open_findings_near
from auwai.ledger import chunks
from auwai.ledger.chunks import Span
from auwai.workspace import Workspace

_MOST_AT_ONCE = 5


def new_findings(workspace: Workspace, spans: Sequence[Span]) -> list[Finding]:
    """The gravest of those that the session has not been shown."""
    near = [chunk for span in spans for chunk in chunks.overlapping(workspace.ledger, span)]
    found = {
        finding.finding_id: finding
        for finding in open_findings_near(workspace.ledger, near)
        if any(map(finding.touches, spans))
    }
    return [found[each] for each in workspace.session.tell(found, _MOST_AT_ONCE)] if found else []
