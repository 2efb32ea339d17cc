"""Purging a note: for an operator, or by a `purge` event once the service has lost that it did."""

from auwai_ingest.merge.facts import remove_fact
from auwai_ingest.merge.note_rows import save_notes
from auwai_ingest.merge.provenance import Provenance
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.notes import (
    DERIVED,
    DISPUTES,
    FINDING_WORDS,
    FINDINGS,
    HISTORY,
    NOTES,
    NoteRow,
)
from auwai_protocol.events import PurgeEvent


async def purge(merge: Merge, note_id: str) -> bool:
    """Delete a note, its disputes, and the finding or the fact that it is stored as too.

    The change feed tells pullers, and the note's emptied row bars its return.
    """
    db, repo_id = merge.db, merge.repo_id
    await HISTORY.delete(db, await HISTORY.find(db, "finding_id", [note_id], repo_id=repo_id))
    findings = await FINDINGS.find(db, "finding_id", [note_id], repo_id=repo_id)
    for row in findings:
        await FINDINGS.delete(db, [row])
        await merge.reindex(FINDING_WORDS, {row.serial_no: row.text}, {})
        merge.announce("findings", note_id)
    disputes = await DISPUTES.find(db, "note_id", [note_id], repo_id=repo_id)
    await DISPUTES.delete(db, disputes)
    found = await NOTES.find(db, "note_id", [note_id], repo_id=repo_id)
    notes = [note for note in found if note.state != "purged"]
    await save_notes(merge, notes, [note.emptied("purged") for note in notes])
    for note in notes:
        await remove_fact(merge, note)
    if notes or disputes:
        merge.announce("notes", note_id)
    return bool(findings or notes or disputes)


async def merge_purges(merge: Merge, sent: list[Sent[PurgeEvent]]) -> None:
    note_ids = {each.event.data.note_id for each in sent}
    provenance = await Provenance.of(merge, note_ids)
    stored = await NOTES.find(merge.db, "note_id", note_ids, repo_id=merge.repo_id)
    known = {row.note_id for row in stored}
    for each in (it for it in sent if it.loss):
        note_id = each.event.data.note_id
        if note_id not in known:
            await NOTES.add(merge.db, [_placeholder(merge, each)])
            merge.announce("findings", note_id)  # a 1.0 client asks for no other kind
        if note_id not in known or provenance.may_overrule(note_id, each):
            await purge(merge, note_id)


def _placeholder(merge: Merge, sent: Sent[PurgeEvent]) -> NoteRow:
    """To be purged in place of a note that has not come back yet."""
    return NoteRow(
        **merge.origin(sent),
        note_id=sent.event.data.note_id,
        kind="finding",
        version=DERIVED,
        state="live",
        text="",
        question=None,
        parts=None,
        citations="[]",
    )
