"""`GET /v1/coverage`: a snapshot's manifest, joined with all that is known about its chunks."""

import posixpath
from collections import defaultdict
from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import published_snapshot
from auwai_ingest.tables import COVERAGE, coverage_key
from auwai_protocol import ids
from auwai_protocol.coverage import Mark, credit, tally
from auwai_protocol.errors import ApiError
from auwai_protocol.knowledge import Coverage, CoverageQuery, DirectoryCoverage
from auwai_protocol.routes import Caller

_SLOTS_PER_TURN = 4

_MANIFEST = """
    SELECT chunk.chunk_id, chunk.content_id, file.path
    FROM snapshot_shards shard {join} shard_files file {join} file_chunks chunk
    WHERE shard.repo_id = ? AND shard.snapshot = ? AND shard.slot >= ? AND shard.slot < ?
      AND file.repo_id = shard.repo_id AND file.shard_id = shard.shard_id
      AND chunk.repo_id = file.repo_id AND chunk.file_id = file.file_id
"""


async def coverage(database: Database, caller: Caller, query: CoverageQuery) -> Coverage:
    repo_id = await only_repo(database, caller, query.repo_id)
    snapshot = await database.read(lambda db: published_snapshot(db, repo_id, query.snapshot))
    if snapshot is None:
        raise ApiError("not_found", "snapshot: it has not been published; run `auwai sync` first")

    contents: dict[str, str] = {}
    directories: dict[str, list[str]] = defaultdict(list)
    marks: dict[str, Mark] = {}

    async def load(first_slot: int, db: Connection) -> None:
        slots = [first_slot, first_slot + _SLOTS_PER_TURN]
        chunks = await db.fetch(_MANIFEST.format(join=db.ordered_join), [repo_id, snapshot, *slots])
        for chunk_id, content_id, path in chunks:
            contents[chunk_id] = content_id
            if query.by:
                directories[posixpath.dirname(path) or "."].append(chunk_id)
        rows = await COVERAGE.find(db, "content_id", (c[1] for c in chunks), repo_id=repo_id)
        marks.update((row.chunk_id, Mark(row.chunk_id, row.content_id, row.flags)) for row in rows)
        # An event need not give a content id, and then its chunk is found by its own id alone.
        keys = (coverage_key(repo_id, c[0]) for c in chunks if c[0] not in marks)
        rows = await COVERAGE.find(db, "coverage_key", keys)
        marks.update((row.chunk_id, Mark(row.chunk_id, row.content_id, row.flags)) for row in rows)

    for first_slot in range(0, ids.SLOTS, _SLOTS_PER_TURN):
        await database.read(partial(load, first_slot))

    flags = credit(contents, marks.values())
    breakdown = [
        DirectoryCoverage(directory=name, **tally(map(flags.__getitem__, chunk_ids))._asdict())
        for name, chunk_ids in sorted(directories.items())
    ]
    return Coverage(
        repo_id=repo_id,
        snapshot=snapshot,
        directories=breakdown if query.by else None,
        **tally(flags.values())._asdict(),
    )
