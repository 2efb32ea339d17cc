"""`GET /v1/notes`: answers, facts, summaries and findings, as one list."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.findings import restorers_of
from auwai_ingest.queries.freshness import Location, bears_on
from auwai_ingest.queries.note_states import NoteJudge, NoteState
from auwai_ingest.queries.questions import fitting_notes
from auwai_ingest.queries.scanning import Scan, Search, is_within, only_repo, page_of
from auwai_ingest.queries.snapshots import lay_out, published_snapshot
from auwai_ingest.tables.notes import DISPUTES, FINDINGS, NOTE_WORDS, NOTES, DisputeRow, NoteRow
from auwai_protocol import note_text
from auwai_protocol.freshness import HOLDING
from auwai_protocol.knowledge import Dispute, Note, NoteCitation, Notes, NotesQuery
from auwai_protocol.paging import PageQuery
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices
from auwai_protocol.terms import FindingKind, rfc3339
from auwai_protocol.words import Query

_JUDGED_AT_ONCE = 100
_DOUBTED = 0.75  # of its score, for a note that is outdated or disputed


async def notes(database: Database, caller: Caller, query: NotesQuery) -> Notes:
    async def show(db: Connection, repo_id: str, rows: list[NoteRow]) -> list[Note | None]:
        snapshot, asked = await published_snapshot(db, repo_id, query), rows
        if query.path:
            rows = await _perhaps_within(db, repo_id, snapshot, rows, query.path)
        note_ids, judge = [row.note_id for row in rows], NoteJudge(db, repo_id, snapshot)
        triaged = (row.note_id for row in rows if row.kind in get_args(FindingKind))
        found = await FINDINGS.find(db, "finding_id", triaged, repo_id=repo_id)
        findings = {finding.finding_id: finding for finding in found}
        disputes = await disputes_of(db, repo_id, note_ids)
        restorers = await restorers_of(db, repo_id, note_ids)

        def shown(row: NoteRow, state: NoteState) -> Note | None:
            finding, citations = findings.get(row.note_id), _citations(row, state.locations)
            if (
                (finding and finding.status == "dismissed")
                or not bears_on(query.snapshot, row.snapshot, state.locations)
                or (query.path and not any(is_within(c.path, query.path) for c in citations))
            ):
                return None
            fields = row._asdict() | {"text": _text(row), "created_at": rfc3339(row.created_at)}
            return Note(
                **fields | {"citations": citations},
                severity=finding.severity if finding else None,
                status=finding.status if finding else None,
                freshness=state.freshness,
                stale=state.freshness == "changed" or any(it.stale for it in state.locations),
                restored_by=restorers.get(row.note_id),
                disputes=list(map(_dispute, disputes[row.note_id])),
            )

        by_id = dict(zip(note_ids, map(shown, rows, await judge.states(rows)), strict=True))
        return [by_id.get(row.note_id) for row in asked]

    conditions = {
        "state = ?": "live",
        "note_id = ?": query.note_id,
        "kind = ?": query.kind,
        "kind <> ?": None if query.findings else "finding",
        "author = ?": query.author,
    }
    search = Search(Query.parse(query.query), NOTE_WORDS)
    scan = Scan(NOTES, show, conditions, search, newest_first=True)
    if query.question:
        return Notes(notes=await _best_fits(database, caller, query, scan))
    page, cursor = await page_of(database, caller, query, scan)
    return Notes(notes=page, next_cursor=cursor)


async def _perhaps_within(
    db: Connection, repo_id: str, snapshot: str | None, rows: list[NoteRow], path: str
) -> list[NoteRow]:
    """Judging a note is slow, and one whose chunks are all in other files needs none."""
    cited = [[it["chunk_id"] for it in json.loads(row.citations)] for row in rows]
    layout = await lay_out(db, repo_id, snapshot, (it for each in cited for it in each if it))
    elsewhere = {key for key, place in layout.places.items() if not is_within(place.path, path)}
    return [row for row, each in zip(rows, cited, strict=True) if not elsewhere.issuperset(each)]


async def _best_fits(
    database: Database, caller: Caller, query: NotesQuery, scan: Scan[NoteRow, Note]
) -> list[Note]:
    """Judging a note is what costs, so that stops once enough have passed the filters."""
    repo_id = await only_repo(database, caller, query.repo_id)
    scores = await fitting_notes(database, repo_id, query.question)
    found: list[Note] = []
    for note_ids in slices(scores, _JUDGED_AT_ONCE):
        among = scan._replace(conditions=scan.conditions | {"note_id IN ?": note_ids})
        page = PageQuery(repo_id=repo_id, limit=_JUDGED_AT_ONCE)
        found += (await page_of(database, caller, page, among))[0]
        if len(found) >= query.limit:
            break

    def worth(note: Note) -> float:
        is_sound = note.freshness in HOLDING and not note.disputes
        return scores[note.note_id] * (1 if is_sound else _DOUBTED)

    return sorted(found, key=worth, reverse=True)[: query.limit]


async def disputes_of(
    db: Connection, repo_id: str, note_ids: Iterable[str]
) -> defaultdict[str, list[DisputeRow]]:
    """By note, the oldest first."""
    disputes = defaultdict(list)
    for row in sorted(await DISPUTES.find(db, "note_id", note_ids, repo_id=repo_id)):
        disputes[row.note_id].append(row)
    return disputes


def _text(row: NoteRow) -> str:
    if row.parts is None:
        return row.text
    return note_text.joined((part["text"], part["status"]) for part in json.loads(row.parts))


def _citations(row: NoteRow, locations: list[Location]) -> list[NoteCitation]:
    """A finding need not have a path."""
    stored = (it for it in json.loads(row.citations) if it["path"] or it["chunk_id"])
    return [
        NoteCitation(**at.shown(it)) for it, at in zip(stored, locations, strict=True) if at.path
    ]


def _dispute(row: DisputeRow) -> Dispute:
    return Dispute(**row._asdict() | {"created_at": rfc3339(row.created_at)})
