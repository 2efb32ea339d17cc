"""What waits in the outbox. It needs no service, and loads nothing that talks to one."""

from typing import NamedTuple

from auwai.facts.sharing import post_due_facts
from auwai.ledger import Ledger, outbox
from auwai.ledger.outbox import SetAside
from auwai.workspace import Workspace


class SyncReport(NamedTuple):
    """What a sync has moved, and what is left in the outbox."""

    sent: int
    duplicates: int
    pulled: int
    pending: int
    rejected: int
    rejected_events: list[SetAside]
    held: int = 0  # events that wait for the service to be upgraded
    skipped: int = 0  # changes that this release cannot read
    refusal: str | None = None  # why nothing was sent, if the token may only pull


def outbox_status(workspace: Workspace) -> SyncReport:
    post_due_facts(workspace)
    aside = outbox.rejected(workspace.ledger)
    pending, held = outbox.pending(workspace.ledger), outbox.held(workspace.ledger)
    return SyncReport(0, 0, 0, pending, len(aside), aside, held)


def is_held_news(ledger: Ledger) -> bool:
    """True once for each old service."""
    with ledger.writing():
        is_news, ledger.meta["told_of_held"] = not ledger.meta["told_of_held"], "yes"
    return is_news
