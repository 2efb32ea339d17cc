"""`auwai sync`: a push, and if asked a pull."""

from typing import get_args

from auwai.errors import Refused
from auwai.ledger import outbox
from auwai.sync.pull import pull
from auwai.sync.push import Progress, Pushed, push, silent
from auwai.sync.service import Service
from auwai.sync.status import SyncReport, outbox_status
from auwai.workspace import Workspace
from auwai_protocol.terms import ChangeKind


def exchange(
    workspace: Workspace, *, and_pull: bool, resend: bool, progress: Progress = silent
) -> SyncReport:
    service, ledger = Service(workspace), workspace.ledger
    if resend:
        with ledger.writing():
            outbox.post_everything(ledger)
    pushed, refusal = Pushed(0, 0), None
    try:
        pushed = push(workspace, service, progress)
    except Refused as error:
        if not (and_pull and error.code == "forbidden"):
            raise
        refusal = str(error)
    pulled = pull(ledger, service, get_args(ChangeKind), progress) if and_pull else 0
    if and_pull and not refusal and not ledger.meta["service_history"]:  # the pull started over
        pushed = Pushed(*map(sum, zip(pushed, push(workspace, service), strict=True)))
    return outbox_status(workspace)._replace(**pushed._asdict(), pulled=pulled, refusal=refusal)


def pull_coverage(workspace: Workspace) -> None:
    """Team coverage is worked out here, so a token that may only read can have it for any tree."""
    pull(workspace.ledger, Service(workspace), ["coverage"])


def pull_notes(workspace: Workspace) -> None:
    pull(workspace.ledger, Service(workspace), ["findings", "notes"])


def pull_everything(workspace: Workspace) -> None:
    pull(workspace.ledger, Service(workspace), get_args(ChangeKind))
