"""Which extracted facts go to the team. In the ledger they all count as soon as they are indexed.

They are most of what a checkout could send, so only those of chunks that have been read go unasked:
the team's coverage needs them. `facts build` asks for all, from then on.
"""

from typing import NamedTuple

from auwai.ledger import facts, reads, touches
from auwai.ledger.grounds import Ground
from auwai.workspace import Workspace


class BuildReport(NamedTuple):
    """What `facts build` has done."""

    facts: int  # about the whole snapshot
    built_chunks: int  # whose facts were not yet shared


def share_all_facts(workspace: Workspace) -> BuildReport:
    ledger = workspace.ledger
    with ledger.writing():
        ledger.meta["builds_facts"] = 1
        built = facts.share_extracted(ledger, workspace.author)
    return BuildReport(facts.count(ledger), built)


def post_due_facts(workspace: Workspace) -> None:
    """Bring the outbox up to date with the index and the reads."""
    ledger = workspace.ledger

    def post_those_read(touched: set[Ground] | None) -> None:
        facts.share_extracted(ledger, workspace.author, reads.chunk_ids(ledger, touched))

    touches.follow(ledger, "facts_posted_to", post_those_read)
    if ledger.meta["builds_facts"]:
        facts.share_extracted(ledger, workspace.author)
