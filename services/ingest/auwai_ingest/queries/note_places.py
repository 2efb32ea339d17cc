"""`GET /v1/notes/places`: the notes, counted by the files and folders that they cite."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping
from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.notes import notes
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import files_at, published_snapshot
from auwai_ingest.tables import FILE_CHUNKS
from auwai_protocol import limits
from auwai_protocol.freshness import HOLDING
from auwai_protocol.knowledge import Note, NotesQuery
from auwai_protocol.note_requests import NotePlace, NotePlaces, NotePlacesQuery
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices

_FILES_PER_TURN = 200


async def note_places(database: Database, caller: Caller, query: NotePlacesQuery) -> NotePlaces:
    repo_id = await only_repo(database, caller, query.repo_id)
    snapshot = await database.read(lambda db: published_snapshot(db, repo_id, query))
    every, fresh, tokens = Counter[str](), Counter[str](), Counter[str]()
    noted: dict[str, set[str]] = defaultdict(set)  # by path, the chunks that have a fresh note
    wanted = NotesQuery(
        **dict(query) | {"repo_id": repo_id}, findings=False, limit=limits.PAGE_ROWS
    )
    async for note in _all(database, caller, wanted):
        places = {""}.union(*(_with_folders(it.path) for it in note.citations))
        every.update(places)
        if note.freshness in HOLDING:
            fresh.update(places)
            for citation in note.citations:
                noted[citation.path].update(citation.chunk_ids)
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


async def _all(database: Database, caller: Caller, query: NotesQuery) -> AsyncIterator[Note]:
    while True:
        page = await notes(database, caller, query)
        for note in page.notes:
            yield note
        if not page.next_cursor:
            return
        query = query.model_copy(update={"cursor": page.next_cursor})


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
