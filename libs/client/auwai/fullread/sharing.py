"""Making a plan for the team."""

from auwai.coverage import own_marks
from auwai.fullread.plans import Plan, make_plan
from auwai.sync.exchange import fresh_team_marks
from auwai.sync.pushing import push
from auwai.sync.service import Service
from auwai.workspace import Workspace


def share_plan(workspace: Workspace, pack: str, context_window: int, *, unread: bool) -> Plan:
    service, read = Service(workspace), None
    if unread:
        # One mark for each chunk, or a move would pass its credit on twice.
        marks = {mark.chunk_id: mark for mark in fresh_team_marks(workspace)}
        for own in own_marks(workspace.ledger):
            theirs = marks.get(own.chunk_id, own)
            marks[own.chunk_id] = own._replace(flags=own.flags | theirs.flags)
        read = list(marks.values())
    plan = make_plan(workspace, pack, context_window, read)
    push(workspace, service)
    return plan
