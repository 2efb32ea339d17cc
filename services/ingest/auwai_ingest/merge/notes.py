"""A `note` event. A note belongs to whoever first sent its id, and its highest version stands."""

from pydantic_core import to_json

from auwai_ingest.merge.facts import remove_fact
from auwai_ingest.merge.note_rows import purged_among, save_notes
from auwai_ingest.merge.provenance import Provenance
from auwai_ingest.merge.state import Merge, Refusals, Sent
from auwai_ingest.tables.notes import NOTES, NoteRow
from auwai_protocol import limits
from auwai_protocol.events import NoteEvent


async def merge_notes(merge: Merge, sent: list[Sent[NoteEvent]]) -> Refusals:
    note_ids = {each.event.data.note_id for each in sent}
    stored = await NOTES.find(merge.db, "note_id", note_ids, repo_id=merge.repo_id)
    rows = {row.note_id: row for row in stored}
    purged, provenance = await purged_among(merge, note_ids), await Provenance.of(merge, note_ids)
    refusals = {}
    for each in (it for it in sent if it.may_create and it.event.data.note_id not in purged):
        new, event_id = _row(merge, each), each.event.event_id
        old = rows.get(new.note_id)
        if len(f"{new.parts}{new.citations}".encode()) > limits.JSON_BYTES:
            refusals[event_id] = f"data: must not be over {limits.JSON_BYTES:,} bytes as JSON"
        elif old is None or _replaces(new, old, each, provenance):
            provenance.record(new.note_id, each, is_new=old is None)
            serial_no, created_at = (
                (old or new).serial_no,
                min(it.created_at for it in (old or new, new)),
            )
            rows[new.note_id] = new._replace(serial_no=serial_no, created_at=created_at)
        elif each.owner != (old.principal, old.author) and not each.is_copy:
            refusals[event_id] = "data.note_id: the note is another principal's or author's"

    changed = await save_notes(merge, stored, rows.values())
    for note_id in (*(row.note_id for row in changed), *await provenance.save()):
        merge.announce("notes", note_id)
    for row in (it for it in changed if it.state == "retracted"):
        await remove_fact(merge, row)
    return refusals


def _replaces(new: NoteRow, old: NoteRow, sent: Sent[NoteEvent], provenance: Provenance) -> bool:
    if sent.owner != (owner := (old.principal, old.author)):
        return provenance.takes_over(old.note_id, sent, owner)
    if sent.is_copy:
        return note_order(new) > note_order(old) and provenance.may_overrule(old.note_id, sent)
    return note_order(new) > note_order(old) or provenance.is_copy(old.note_id)


def note_order(row: NoteRow) -> tuple[int, bool]:
    """Of two states of one note, the greater wins, whichever arrives first."""
    return row.version, row.state == "retracted"


def _row(merge: Merge, sent: Sent[NoteEvent]) -> NoteRow:
    note = sent.event.data
    row = NoteRow(
        **merge.origin(sent, note.created_at),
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
