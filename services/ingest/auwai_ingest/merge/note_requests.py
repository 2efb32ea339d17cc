"""The routes that dispute or retract a note. Each sends the event that a ledger would."""

import secrets
from typing import Any

from auwai_adapters.database import Database
from auwai_ingest.merge.sync import sync
from auwai_ingest.merge.triage import change_finding
from auwai_ingest.tables.notes import FINDINGS, NOTES, NoteRow
from auwai_protocol.errors import ApiError
from auwai_protocol.events import DisputeEvent, Event, NoteEvent, SyncRequest
from auwai_protocol.note_requests import DisputeNote, NoteTaken, RetractNote
from auwai_protocol.payloads import DisputeData, NoteData
from auwai_protocol.routes import Caller
from auwai_protocol.triage import SetFindingStatus


async def dispute(database: Database, caller: Caller, request: DisputeNote) -> NoteTaken:
    note = await _note(database, request, "live")
    data = DisputeData(note_id=note.note_id, text=request.text)
    event = DisputeEvent(**_envelope(note, request.author or caller.principal), data=data)
    await _send(database, caller, note, event)
    return NoteTaken(note_id=note.note_id)


async def retract(database: Database, caller: Caller, request: RetractNote) -> NoteTaken:
    """A finding is dismissed, and so is the one in which a summary is also stored."""
    note = await _note(database, request, "live", "retracted")
    repo_id, note_id = note.repo_id, note.note_id
    if note.principal != caller.principal:
        raise ApiError("forbidden", "note_id: the note is another principal's; dispute it")
    if await database.read(lambda db: FINDINGS.find(db, "finding_id", [note_id], repo_id=repo_id)):
        dismissal = SetFindingStatus(repo_id=repo_id, finding_id=note_id, status="dismissed")
        await change_finding(database, caller, dismissal)
    if note.kind != "finding" and note.state == "live":
        # Of two states with one version, the retraction wins.
        version = max(note.version, 1)
        data = NoteData(note_id=note_id, kind=note.kind, version=version, retracted=True)
        await _send(database, caller, note, NoteEvent(**_envelope(note, note.author), data=data))
    return NoteTaken(note_id=note_id)


async def _note(database: Database, request: RetractNote, *states: str) -> NoteRow:
    wanted, repo_id = [request.note_id], request.repo_id
    rows = await database.read(lambda db: NOTES.find(db, "note_id", wanted, repo_id=repo_id))
    if not rows or rows[0].state not in states:
        raise ApiError("not_found", "note_id: the repository has no such note")
    return rows[0]


def _envelope(note: NoteRow, author: str) -> dict[str, Any]:
    return {"event_id": secrets.token_hex(16), "snapshot": note.snapshot, "author": author}


async def _send(database: Database, caller: Caller, note: NoteRow, event: Event) -> None:
    answer = await sync(database, caller, SyncRequest(repo_id=note.repo_id, events=[event]))
    for rejection in answer.rejected:
        raise ApiError("conflict", rejection.message.removeprefix("data."))
