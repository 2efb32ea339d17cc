"""Publishes the checkout's snapshot, with its labels."""

import os
from collections.abc import Callable, Sequence

from pydantic import ValidationError

from auwai.checkout import labels
from auwai.errors import Refused
from auwai.ledger import now, outbox
from auwai.sync import manifests
from auwai.workspace import Workspace
from auwai_protocol import ids
from auwai_protocol.events import Event, Rejection
from auwai_protocol.fields import explain
from auwai_protocol.payloads import SnapshotLabels

_CHUNKS_PER_PART = 500
_REMINDER_MILLIS = 24 * 3600 * 1000  # after which the labels go again, to keep the branch live

Send = Callable[[Sequence[Event]], list[Rejection]]


def publish_snapshot(workspace: Workspace, send: Send) -> None:
    """A commit changes the labels and not the tree, so it leaves no entry of its own."""
    ledger, found = workspace.ledger, labels.labels(workspace.root)
    is_recent = abs(now() - int(ledger.meta["published_at"] or 0)) < _REMINDER_MILLIS
    is_same = is_recent and ledger.meta["published_labels"] == ids.digest(*found)
    if is_same and not outbox.waiting_snapshot(ledger):
        return
    if not found.dirty and not _is_indexed(workspace, found):
        found = found._replace(dirty=True)
    entry = outbox.waiting_snapshot(ledger)
    event_id = entry.event_id if entry else os.urandom(16).hex()
    told = SnapshotLabels(**found._asdict())
    if found.commit and not found.dirty:
        told.ancestors, told.depth = labels.ancestry(workspace.root, found.commit)
    for in_full in (False, True):
        change = manifests.difference(ledger, in_full=in_full)
        failure = _upload(workspace.author, change, told, event_id, send)
        if failure is None or failure.code == "too_large":
            break
    with ledger.writing():
        ledger.meta["published_labels"], ledger.meta["published_at"] = ids.digest(*found), now()
        if failure is None:
            manifests.remember_published(ledger, change)
            outbox.remove(ledger, filter(None, [entry]))
        elif entry:
            outbox.set_aside(ledger, entry, failure.code, failure.message)


def _is_indexed(workspace: Workspace, found: labels.Labels) -> bool:
    """Files may have changed since they were indexed, and would pass for those of the commit."""
    before = workspace.snapshot
    workspace.refresh()
    return workspace.snapshot == before or labels.labels(workspace.root) == found


def _upload(
    author: str, change: manifests.Difference, told: SnapshotLabels, event_id: str, send: Send
) -> Rejection | None:
    weight = _CHUNKS_PER_PART
    while True:
        events = manifests.parts(change, told, author, event_id, weight)
        try:
            return next((rejection for each in events for rejection in send([each])), None)
        except ValidationError as error:
            return Rejection(event_id=event_id, code="invalid_event", message=explain(error))
        except Refused as refusal:
            if refusal.code != "too_large":
                raise
            if weight == 1:
                return Rejection(event_id=event_id, code=refusal.code, message=str(refusal))
            weight = max(weight // 4, 1)
