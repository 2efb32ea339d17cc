"""A `dispute` event. It may come before its note, and it outlasts the note's later versions."""

from collections import defaultdict

from auwai_ingest.merge.note_rows import purged_among
from auwai_ingest.merge.state import Merge, Refusals, Sent
from auwai_ingest.tables.notes import DISPUTES, DisputeRow
from auwai_protocol import ids, limits
from auwai_protocol.events import DisputeEvent

_FULL = f"data.note_id: the note has {limits.DISPUTES_PER_NOTE} disputes, which is the most"


async def merge_disputes(merge: Merge, sent: list[Sent[DisputeEvent]]) -> Refusals:
    note_ids = {event.data.note_id for event, *_ in sent}
    stored = await DISPUTES.find(merge.db, "note_id", note_ids, repo_id=merge.repo_id)
    held: dict[str, dict[str, DisputeRow]] = defaultdict(dict)
    for row in stored:
        held[row.note_id][row.objector] = row
    purged = await purged_among(merge, note_ids)
    refusals = {}
    for each in sent:
        event = each.event
        if event.data.note_id in purged or not each.may_create:
            continue
        rows, objector = held[event.data.note_id], ids.digest(*each.owner)
        old = rows.get(objector)
        if old is None and len(rows) >= limits.DISPUTES_PER_NOTE:
            refusals[event.event_id] = _FULL
        elif old is None or (old.text != event.data.text and not each.is_copy):
            origin = merge.origin(each)
            rows[objector] = DisputeRow(**origin, **vars(event.data), objector=objector)

    kept = {row for rows in held.values() for row in rows.values()}
    changed = sorted(kept - set(stored), key=lambda row: row.serial_no)
    await DISPUTES.put(merge.db, changed)
    for row in changed:
        merge.announce("notes", row.note_id)
    return refusals
