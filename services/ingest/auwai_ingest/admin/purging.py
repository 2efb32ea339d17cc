"""Deletes one note, or all that is known of one repository."""

from collections.abc import Sequence

from auwai_adapters.database import Connection, Database
from auwai_ingest.merge.facts import save_facts
from auwai_ingest.merge.note_rows import save_notes
from auwai_ingest.merge.state import Merge, merging
from auwai_ingest.tables import (
    ALL_TABLES,
    DISPUTES,
    FACTS,
    FINDING_WORDS,
    FINDINGS,
    NOTES,
    REPOS,
    NoteRow,
)
from auwai_protocol import coverage


async def purge_note(database: Database, repo_id: str, note_id: str) -> bool:
    """Delete a note, its disputes, and the finding or the fact that it is stored as too.

    The change feed tells pullers, and the note's emptied row bars its return.
    """

    async def apply(db: Connection, _: Sequence[None]) -> list[bool]:
        if not await REPOS.find(db, "repo_id", [repo_id]):
            return [False]
        async with merging(db, repo_id) as merge:
            had_finding = await _purge_finding(merge, note_id)
            disputes = await DISPUTES.find(db, "note_id", [note_id], repo_id=repo_id)
            await DISPUTES.delete(db, disputes)
            found = await NOTES.find(db, "note_id", [note_id], repo_id=repo_id)
            notes = [note for note in found if note.state != "purged"]
            await save_notes(merge, notes, [note.emptied("purged") for note in notes])
            for note in notes:
                await _purge_fact(merge, note)
            if notes or disputes:
                merge.announce("notes", note_id)
        return [bool(had_finding or notes or disputes)]

    return await database.write(apply, None)


async def _purge_finding(merge: Merge, finding_id: str) -> bool:
    found = await FINDINGS.find(merge.db, "finding_id", [finding_id], repo_id=merge.repo_id)
    for row in found:
        await FINDINGS.delete(merge.db, [row])
        await merge.reindex(FINDING_WORDS, {row.serial_no: row.text}, {})
        merge.announce("findings", finding_id)
    return bool(found)


async def _purge_fact(merge: Merge, note: NoteRow) -> None:
    if note.kind != "fact":
        return
    db, repo_id = merge.db, merge.repo_id
    # The id is a hash, and the note may have been retracted or anchored anew since.
    by_author = await FACTS.find(db, "author", [note.author], repo_id=repo_id, source="agent")
    for chunk_id in {fact.chunk_id for fact in by_author if fact.note_id == note.note_id}:
        stored = await FACTS.find(db, "chunk_id", [chunk_id], repo_id=repo_id)
        kept = [fact for fact in stored if fact.source != "agent" or fact.note_id != note.note_id]
        await save_facts(merge, stored, kept)
        merge.announce("facts", chunk_id)
        merge.mark(chunk_id, None, lose=0 if kept else coverage.FACT)


async def purge_repo(db: Connection, repo_id: str) -> bool:
    db.allow_long_statements()
    async with db.transaction():
        known = await REPOS.select(db, f"WHERE repo_id = ? {db.for_update}", [repo_id])
        for table in ALL_TABLES:
            await db.execute(f"DELETE FROM {table.name} WHERE repo_id = ?", [repo_id])
    return bool(known)
