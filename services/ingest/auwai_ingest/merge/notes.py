"""A `note` event. A note belongs to whoever first sent its id, and its highest version stands."""

from pydantic_core import to_json

from auwai_ingest.merge.note_rows import purged_among, save_notes
from auwai_ingest.merge.state import Merge, Refusals, Sent
from auwai_ingest.tables import NOTES, NoteRow
from auwai_protocol import limits
from auwai_protocol.events import NoteEvent


async def merge_notes(merge: Merge, sent: list[Sent[NoteEvent]]) -> Refusals:
    note_ids = {event.data.note_id for event, _ in sent}
    stored = await NOTES.find(merge.db, "note_id", note_ids, repo_id=merge.repo_id)
    rows = {row.note_id: row for row in stored}
    purged = await purged_among(merge, note_ids)
    refusals = {}
    for event, principal in sent:
        if event.data.note_id in purged:
            continue
        new = _row(merge, event, principal)
        old = rows.get(new.note_id)
        if old and (old.principal, old.author) != (principal, event.author):
            refusals[event.event_id] = "data.note_id: the note is another principal's or author's"
        elif len(f"{new.parts}{new.citations}".encode()) > limits.JSON_BYTES:
            refusals[event.event_id] = f"data: must not be over {limits.JSON_BYTES:,} bytes as JSON"
        elif old is None:
            rows[new.note_id] = new
        elif _order(new) > _order(old):
            rows[new.note_id] = new._replace(serial_no=old.serial_no, created_at=old.created_at)

    for row in await save_notes(merge, stored, rows.values()):
        merge.announce("notes", row.note_id)
    return refusals


def _order(row: NoteRow) -> tuple[int, bool]:
    """Of two states of one note, the greater wins, whichever arrives first."""
    return row.version, row.state == "retracted"


def _row(merge: Merge, event: NoteEvent, principal: str) -> NoteRow:
    note = event.data
    row = NoteRow(
        **merge.origin(event, principal),
        note_id=note.note_id,
        kind=note.kind,
        version=note.version,
        state="live",
        text="\n".join(filter(None, [note.question, *(part.text for part in note.parts)])),
        question=note.question,
        parts=to_json(note.parts).decode(),
        citations=to_json(note.citations).decode(),
    )
    return row.emptied("retracted") if note.retracted else row
