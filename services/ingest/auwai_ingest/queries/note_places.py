"""`GET /v1/notes/places`: the notes, counted by the files and folders that they cite."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.note_states import NoteJudge, NoteState
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import files_at, published_snapshot
from auwai_ingest.tables.notes import FINDINGS, NOTES
from auwai_ingest.tables.trees import FILE_CHUNKS
from auwai_protocol.freshness import HOLDING
from auwai_protocol.note_requests import NotePlace, NotePlaces, NotePlacesQuery
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices

_FILES_PER_TURN = 200
_NOTES_PER_TURN = 100

_NEXT = f"""
    WHERE repo_id = ? AND serial_no > ? AND state = 'live' AND kind <> 'finding'
    ORDER BY serial_no LIMIT {_NOTES_PER_TURN}
"""


async def note_places(database: Database, caller: Caller, query: NotePlacesQuery) -> NotePlaces:
    repo_id = await only_repo(database, caller, query.repo_id)
    snapshot = await database.read(lambda db: published_snapshot(db, repo_id, query))
    every, fresh, tokens = Counter[str](), Counter[str](), Counter[str]()
    noted: dict[str, set[str]] = defaultdict(set)  # by path, the chunks that have a fresh note
    after: int | None = 0
    while after is not None:
        states, after = await database.read(partial(_judged, repo_id, snapshot, after))
        for freshness, locations in states:
            places = {""}.union(*(_with_folders(it.path) for it in locations))
            every.update(places)
            if freshness in HOLDING:
                fresh.update(places)
                for location in locations:
                    noted[location.path].update(location.chunk_ids)
    for paths in slices(noted, _FILES_PER_TURN):
        chunks = {path: noted[path] for path in paths}
        weighed = await database.read(partial(_tokens, repo_id, snapshot or "", chunks))
        for path, weight in weighed.items():
            tokens.update(dict.fromkeys(_with_folders(path), weight))
    return NotePlaces(
        places=[
            NotePlace(path=path, notes=count, fresh_notes=fresh[path], tokens=tokens[path])
            for path, count in sorted(every.items())
        ]
    )


async def _judged(
    repo_id: str, snapshot: str | None, after: int, db: Connection
) -> tuple[list[NoteState], int | None]:
    """The next notes, and where to go on if any are left."""
    rows = await NOTES.select(db, _NEXT, [repo_id, after])
    summaries = (row.note_id for row in rows if row.kind == "summary")
    found = await FINDINGS.find(db, "finding_id", summaries, repo_id=repo_id)
    dismissed = {row.finding_id for row in found if row.status == "dismissed"}
    kept = [row for row in rows if row.note_id not in dismissed]
    resume = rows[-1].serial_no if len(rows) == _NOTES_PER_TURN else None
    return await NoteJudge(db, repo_id, snapshot).states(kept), resume


def _with_folders(path: str) -> Iterator[str]:
    yield from (path[: at + 1] for at, character in enumerate(path) if character == "/")
    yield from ("", path)


async def _tokens(
    repo_id: str, snapshot: str, chunks: Mapping[str, set[str]], db: Connection
) -> Counter[str]:
    files = await files_at(db, repo_id, snapshot, chunks)
    paths, tokens = {file_id: path for path, file_id in files.items()}, Counter[str]()
    for row in await FILE_CHUNKS.find(db, "file_id", paths, repo_id=repo_id):
        if row.chunk_id in chunks[paths[row.file_id]]:
            tokens[paths[row.file_id]] += row.tokens
    return tokens
