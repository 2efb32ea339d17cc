"""Credits lines that were written out, in such a way that a hook can take the credit back."""

import json

from auwai.checkout.spans import Chunk, Ranges
from auwai.ledger import deliveries, now, reads
from auwai.ledger.deliveries import State, StoredDelivery
from auwai.ledger.reads import Reader
from auwai.reading.awaited import set_mark
from auwai.workspace import Workspace


def record_sent(
    workspace: Workspace, chunk: Chunk, lines: Ranges, lease_token: str | None, *, was_taken: bool
) -> None:
    """Lines that nothing was seen to take earn no credit, unless a hook finds them later."""
    ledger, origin = workspace.ledger, workspace.caller.origin
    reader = Reader(workspace.session.name, workspace.author)
    added = reads.record(ledger, reader, chunk, lines) if was_taken else []
    if origin:
        is_watched = deliveries.is_watched(ledger, reader.session, origin.route)
        state: State = "missed" if not was_taken else "awaited" if is_watched else "printed"
        sent = _missed(workspace, chunk, lines)._replace(
            added=json.dumps(added),
            state=state,
            route=origin.route,
            words=json.dumps(origin.words),
            lease_token=lease_token,
        )
        deliveries.add(ledger, sent)
        if (state, origin.route) == ("awaited", "shell"):
            set_mark(workspace.root, is_awaited=True)


def record_in_script(workspace: Workspace, chunk: Chunk, lines: Ranges, *, is_read: bool) -> None:
    """A tool has given the lines to the model's script, which may or may not pass them on."""
    deliveries.add(workspace.ledger, _missed(workspace, chunk, lines)._replace(is_read=is_read))


def _missed(workspace: Workspace, chunk: Chunk, lines: Ranges) -> StoredDelivery:
    key = workspace.session.name, workspace.author, chunk.chunk_id
    return StoredDelivery(
        None, *key, json.dumps(lines), "[]", "missed", "script", "[]", None, True, now()
    )
