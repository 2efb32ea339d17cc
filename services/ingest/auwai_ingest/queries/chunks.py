"""`GET /v1/chunks`: one file of a snapshot, with what is known of each of its chunks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.coverage import required_snapshot
from auwai_ingest.queries.credit import credit_in
from auwai_ingest.queries.findings import in_file, is_open
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import files_at, lay_out
from auwai_ingest.tables.facts import FACTS, unpacked
from auwai_ingest.tables.reads import READS, ReadRow
from auwai_ingest.tables.trees import FILE_CHUNKS, FileChunkRow
from auwai_protocol.coverage import COMPLETE, READ, is_covered
from auwai_protocol.errors import ApiError
from auwai_protocol.overview import Chunk, ChunkPaths, ChunkPathsQuery, Chunks, ChunksQuery, Reader
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices
from auwai_protocol.terms import rfc3339

_CHUNKS_PER_TURN = 200


async def chunks(database: Database, caller: Caller, query: ChunksQuery) -> Chunks:
    repo_id = await only_repo(database, caller, query.repo_id)
    snapshot = await required_snapshot(database, repo_id, query)

    async def of_file(db: Connection) -> list[FileChunkRow]:
        found = await files_at(db, repo_id, snapshot, [query.path])
        if not found:
            raise ApiError("not_found", "path: the snapshot has no such file")
        return await FILE_CHUNKS.find(db, "file_id", found.values(), repo_id=repo_id)

    rows = sorted(await database.read(of_file), key=lambda row: row.start_line)
    file_id = rows[0].file_id if rows else ""
    near = await database.read(lambda db: in_file(db, repo_id, snapshot, file_id)) if rows else []
    marking = (at for row, at in near if row.kind == "finding" and is_open(row, at))
    marks = Counter(chunk_id for location in marking for chunk_id in location.chunk_ids)
    described = []
    for piece in slices(rows, _CHUNKS_PER_TURN):
        described += await database.read(partial(_describe, repo_id, snapshot, piece, marks))
    return Chunks(repo_id=repo_id, snapshot=snapshot, chunks=described)


async def chunk_paths(database: Database, _: Caller, query: ChunkPathsQuery) -> ChunkPaths:
    snapshot, paths = await required_snapshot(database, query.repo_id, query), dict[str, str]()
    for some in slices(query.chunk_ids, 5 * _CHUNKS_PER_TURN):
        place_all = partial(lay_out, repo_id=query.repo_id, snapshot=snapshot, chunk_ids=some)
        paths |= {it: place.path for it, place in (await database.read(place_all)).places.items()}
    return ChunkPaths(paths=paths)


async def _describe(
    repo_id: str, snapshot: str, rows: list[FileChunkRow], marks: Counter[str], db: Connection
) -> list[Chunk]:
    chunk_ids = [row.chunk_id for row in rows]
    flags, moves = await credit_in(db, repo_id, snapshot, rows)
    reads = defaultdict(list)
    for read in await READS.find(db, "chunk_id", [*chunk_ids, *moves], repo_id=repo_id):
        reads[moves.get(read.chunk_id, read.chunk_id)].append(read)

    stored = await FACTS.find(db, "chunk_id", chunk_ids, repo_id=repo_id, source="extractor")
    facts = sorted(unpacked(stored), key=lambda it: (it.end_line - it.start_line, -it.serial_no))
    about = {fact.chunk_id: fact.text for fact in facts}
    return [
        Chunk(
            **row._asdict(),
            read=bool(flags[row.chunk_id] & READ),
            complete=bool(flags[row.chunk_id] & COMPLETE),
            covered=is_covered(flags[row.chunk_id]),
            about=about.get(row.chunk_id),
            open_findings=marks[row.chunk_id],
            readers=_readers(reads[row.chunk_id], row),
        )
        for row in rows
    ]


def _readers(reads: Iterable[ReadRow], chunk: FileChunkRow) -> list[Reader]:
    """Each with the best read of all its sessions, the latest first."""
    # A read is stored as complete once its session is, whichever of its authors had the lines.
    whole = [(1, chunk.end_line - chunk.start_line + 1)]
    own = (it._replace(complete=it.lines in (None, whole)) for it in reads)
    ranked = sorted(own, key=lambda read: (read.complete, read.read_at))
    best = {(read.author, read.principal): read for read in ranked}
    return [
        Reader(**read._asdict() | {"read_at": rfc3339(read.read_at)})
        for read in sorted(best.values(), key=lambda read: (-read.read_at, read.author))
    ]
