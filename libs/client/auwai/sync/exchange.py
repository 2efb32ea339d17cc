"""`auwai sync`: a push, and if asked a pull."""

from typing import NamedTuple, get_args

from auwai.coverage import team_marks
from auwai.errors import Refused
from auwai.ledger import outbox
from auwai.sync.pulling import pull
from auwai.sync.pushing import Progress, Pushed, push, silent
from auwai.sync.service import Service
from auwai.workspace import Workspace
from auwai_protocol.coverage import Mark
from auwai_protocol.terms import ChangeKind


class Exchange(NamedTuple):
    sent: int
    duplicates: int
    pulled: int
    unsent_because: str | None  # a token that may only read can still pull


def exchange(
    workspace: Workspace, *, and_pull: bool, resend: bool, progress: Progress = silent
) -> Exchange:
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
    return Exchange(*pushed, pulled, refusal)


def fresh_team_marks(workspace: Workspace) -> list[Mark]:
    """Team coverage is worked out here, so a token that may only read can have it for any tree."""
    pull(workspace.ledger, Service(workspace), ["coverage"])
    return team_marks(workspace.ledger)
