"""Which extracted facts go to the team. In the ledger they all count as soon as they are indexed.

They are most of what a checkout could send, so only those of chunks that have been read go unasked:
the team's coverage needs them. `facts build` asks for all, from then on.
"""

from typing import NamedTuple

from auwai.ledger import facts
from auwai.workspace import Workspace


class BuildReport(NamedTuple):
    """What `facts build` has done."""

    facts: int  # about the whole snapshot
    built_chunks: int  # whose facts were not yet shared


def share_all_facts(workspace: Workspace) -> BuildReport:
    ledger = workspace.ledger
    with ledger.writing():
        ledger.meta["builds_facts"] = 1
        built = facts.share_extracted(ledger, workspace.author, only_read=False)
    return BuildReport(facts.count(ledger), built)


def post_due_facts(workspace: Workspace) -> None:
    """Bring the outbox up to date with the index and the reads."""
    facts.share_extracted(workspace.ledger, workspace.author, only_read=True)
    if workspace.ledger.meta["builds_facts"]:
        facts.share_extracted(workspace.ledger, workspace.author, only_read=False)
