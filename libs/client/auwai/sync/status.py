"""What waits in the outbox. It needs no service, and loads nothing that talks to one."""

from typing import NamedTuple

from auwai.facts.sharing import post_due_facts
from auwai.ledger import outbox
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
    refusal: str | None = None  # why nothing was sent, if the token may only pull


def outbox_status(workspace: Workspace) -> SyncReport:
    post_due_facts(workspace)
    aside = outbox.rejected(workspace.ledger)
    return SyncReport(0, 0, 0, outbox.pending(workspace.ledger), len(aside), aside)
