"""The table of notes, which `note`, `finding` and `facts` events all write.

A finding or an agent's fact has a derived row there until a `note` event replaces it. So one scan
lists every note once, and one row says who owns an id.
"""

import json
from collections.abc import Collection, Iterable

from auwai_ingest.merge.anchors import add_anchors
from auwai_ingest.merge.state import Merge
from auwai_ingest.tables.facts import FactRow
from auwai_ingest.tables.notes import DERIVED, FINDINGS, NOTE_WORDS, NOTES, FindingRow, NoteRow
from auwai_ingest.tables.repos import CHANGE_FEED
from auwai_protocol.freshness import Cited


async def purged_among(merge: Merge, note_ids: Collection[str]) -> set[str]:
    db, repo_id = merge.db, merge.repo_id
    rows = await NOTES.find(db, "note_id", note_ids, repo_id=repo_id, state="purged")
    # A finding that release 1.0 purged has left only its entry in the change feed.
    feed = await CHANGE_FEED.find(db, "subject", note_ids, repo_id=repo_id, kind="findings")
    announced = {change.subject for change in feed}
    held = await FINDINGS.find(db, "finding_id", announced, repo_id=repo_id)
    return {row.note_id for row in rows} | (announced - {row.finding_id for row in held})


async def save_notes(
    merge: Merge, stored: Collection[NoteRow], kept: Collection[NoteRow]
) -> list[NoteRow]:
    """Put `kept` in place of `stored`. Returns the rows that are new or changed, oldest first."""
    kept_ids = {row.note_id for row in kept}
    changed = sorted(set(kept) - set(stored), key=lambda row: row.serial_no)
    await NOTES.delete(merge.db, (row for row in stored if row.note_id not in kept_ids))
    await NOTES.put(merge.db, changed)
    before, after = ({row.serial_no: row.text for row in rows} for rows in (stored, kept))
    await merge.reindex(NOTE_WORDS, before, after)
    await add_anchors(merge, (cited for row in changed for cited, _ in row.recorded))
    return changed


async def derive_notes(
    merge: Merge,
    before: Iterable[FactRow | FindingRow],
    after: Iterable[FactRow | FindingRow],
) -> None:
    """Make the derived rows follow a change to facts or findings."""
    # Two principals may give one fact under one author's name. The first has the note.
    latest_first = sorted(after, key=lambda row: -row.serial_no)
    wanted = {row.note_id: _derived(row) for row in latest_first}
    sources = {(row.note_id, row.serial_no) for row in (*before, *latest_first)}
    note_ids = {note_id for note_id, _ in sources}
    stored = []
    for row in await NOTES.find(merge.db, "note_id", note_ids, repo_id=merge.repo_id):
        is_derived = (row.version, row.state) == (DERIVED, "live")
        if is_derived and (row.note_id, row.serial_no) in sources:
            stored.append(row)
        else:
            wanted.pop(row.note_id, None)
    await save_notes(merge, stored, wanted.values())


def _derived(source: FactRow | FindingRow) -> NoteRow:
    return NoteRow(
        repo_id=source.repo_id,
        note_id=source.note_id,
        serial_no=source.serial_no,
        kind="fact" if isinstance(source, FactRow) else source.kind,
        version=DERIVED,
        state="live",
        text=source.text,
        question=None,
        parts=None,
        citations=json.dumps([{name: getattr(source, name, None) for name in Cited._fields[:-1]}]),
        snapshot=source.snapshot,
        author=source.author,
        principal=source.principal,
        created_at=source.first_seen if isinstance(source, FactRow) else source.created_at,
    )
