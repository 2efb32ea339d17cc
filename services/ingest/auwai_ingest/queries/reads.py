"""`POST /v1/reads/lookup`: who has read which lines of some chunks."""

from collections import defaultdict
from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.tables.reads import READS, ReadRow
from auwai_protocol.ranges import Ranges, merged
from auwai_protocol.reads import ChunkRead, Reads, ReadsQuery
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices

_CHUNKS_PER_TURN = 100


async def reads(database: Database, caller: Caller, query: ReadsQuery) -> Reads:
    repo_id = await only_repo(database, caller, query.repo_id)
    found = []
    for piece in slices(sorted(set(query.chunk_ids)), _CHUNKS_PER_TURN):
        found += await database.read(partial(_of_chunks, repo_id, piece, query))
    return Reads(repo_id=repo_id, reads=found)


async def _of_chunks(
    repo_id: str, chunk_ids: list[str], query: ReadsQuery, db: Connection
) -> list[ChunkRead]:
    where, values = "WHERE repo_id = ? AND chunk_id IN ?", [repo_id, chunk_ids]
    if query.by:
        where, values = f"{where} AND (author = ? OR principal = ?)", [*values, query.by, query.by]
    if query.session:
        where, values = f"{where} AND session = ?", [*values, query.session]
    sessions = defaultdict(list)
    for row in await READS.select(db, where, values):
        sessions[row.chunk_id, row.author, row.principal].append(row)
    return [
        ChunkRead(chunk_id=chunk_id, author=author, principal=principal, lines=_together(rows))
        for (chunk_id, author, principal), rows in sorted(sessions.items())
    ]


def _together(rows: list[ReadRow]) -> Ranges | None:
    had = [row.lines for row in rows]
    return None if None in had else merged(each for lines in had for each in lines or ())
