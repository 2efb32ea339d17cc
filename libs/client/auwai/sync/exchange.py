"""`auwai sync`: a push, and if asked a pull."""

from auwai.errors import Refused
from auwai.ledger import outbox, team
from auwai.sync.pull import EVERY_KIND, Pulled, pull
from auwai.sync.push import Pushed, push
from auwai.sync.service import Progress, Service, silent
from auwai.sync.status import SyncReport, outbox_status
from auwai.workspace import Workspace


def exchange(
    workspace: Workspace, *, and_pull: bool, resend: bool, progress: Progress = silent
) -> SyncReport:
    service, ledger = Service(workspace), workspace.ledger
    if resend:
        with ledger.writing():
            outbox.post_everything(ledger)
            if and_pull:
                team.pull_again(ledger)
    pushed, pulled, refusal = Pushed(0, 0), Pulled(0, 0), None
    try:
        pushed = push(workspace, service, progress, and_place=not and_pull)
    except Refused as error:
        if not (and_pull and error.code == "forbidden"):
            raise
        refusal = str(error)
    if and_pull:
        pulled = pull(ledger, service, EVERY_KIND, progress)
    if and_pull and not refusal:  # what came may need placing, or have shown a loss
        again = push(workspace, service, progress, is_follow_up=True)
        pushed = Pushed(*map(sum, zip(pushed, again, strict=True)))
    moved = {**pushed._asdict(), "pulled": pulled.changes, "skipped": pulled.skipped}
    return outbox_status(workspace)._replace(**moved, refusal=refusal)


def pull_coverage(workspace: Workspace) -> int:
    """Team coverage is worked out here, so a token that may only read can have it for any tree.

    Like those below, it returns how many changes were skipped.
    """
    return pull(workspace.ledger, Service(workspace), ["coverage"]).skipped


def pull_notes(workspace: Workspace, patience: float | None = None) -> int:
    service = Service(workspace, patience)
    return pull(workspace.ledger, service, ["findings", "notes", "anchors"]).skipped


def pull_facts(workspace: Workspace, patience: float | None = None) -> int:
    return pull(workspace.ledger, Service(workspace, patience), ["facts"]).skipped


def pull_everything(workspace: Workspace) -> int:
    return pull(workspace.ledger, Service(workspace), EVERY_KIND).skipped
