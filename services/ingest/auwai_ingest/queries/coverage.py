"""`GET /v1/coverage`: a snapshot's manifest, joined with all that is known about its chunks."""

import asyncio
import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.findings import MAY_BE_OPEN, is_open, located
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import published_snapshot
from auwai_ingest.tables import COVERAGE, FINDINGS, coverage_key
from auwai_protocol import ids
from auwai_protocol.coverage import Credit, chunk_flags, tally, weigh
from auwai_protocol.errors import ApiError
from auwai_protocol.knowledge import (
    AtSnapshot,
    Coverage,
    CoverageQuery,
    DirectoryCoverage,
    FileCoverage,
)
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices

_SLOTS_PER_TURN = 4
_FILES_PER_TURN = 1000
_FINDINGS_PER_TURN = 500

_MANIFEST = """
    SELECT chunk.chunk_id, chunk.content_id, file.path, chunk.tokens, chunk.start_line
    FROM snapshot_shards shard {join} shard_files file {join} file_chunks chunk
    WHERE shard.repo_id = ? AND shard.snapshot = ? AND shard.slot >= ? AND shard.slot < ?
      AND file.repo_id = shard.repo_id AND file.shard_id = shard.shard_id
      AND chunk.repo_id = file.repo_id AND chunk.file_id = file.file_id
"""
_PATHS = """
    SELECT file.path FROM snapshot_shards shard {join} shard_files file
    WHERE shard.repo_id = ? AND shard.snapshot = ? AND shard.slot >= ? AND shard.slot < ?
      AND file.repo_id = shard.repo_id AND file.shard_id = shard.shard_id
"""
_OPEN = f"WHERE repo_id = ? AND kind = 'finding' AND {MAY_BE_OPEN}"

_Files = Mapping[str, Mapping[str, int]]  # by path, each chunk's tokens


async def coverage(database: Database, caller: Caller, query: CoverageQuery) -> Coverage:
    repo_id = await only_repo(database, caller, query.repo_id)
    snapshot = await required_snapshot(database, repo_id, query)

    placed: list[tuple[str, int, str, str]] = []
    files: dict[str, dict[str, int]] = defaultdict(dict)
    credits: dict[str, Credit] = {}

    async def load(first_slot: int, db: Connection) -> None:
        slots = [first_slot, first_slot + _SLOTS_PER_TURN]
        chunks = await db.fetch(_MANIFEST.format(join=db.ordered_join), [repo_id, snapshot, *slots])
        loaded = {chunk[0]: chunk[1] for chunk in chunks}
        placed.extend((chunk[2], chunk[4], chunk[0], chunk[1]) for chunk in chunks)
        credits.update(await credits_of(db, repo_id, loaded))
        for chunk_id, _, path, tokens, _ in chunks if query.by else ():
            files[path][chunk_id] = tokens
        if query.by == "file":  # an empty one has no chunk
            every = await db.fetch(_PATHS.format(join=db.ordered_join), [repo_id, snapshot, *slots])
            files.update((path, {}) for (path,) in every if path not in files)

    for first_slot in range(0, ids.SLOTS, _SLOTS_PER_TURN):
        await database.read(partial(load, first_slot))

    contents = {chunk_id: content_id for _, _, chunk_id, content_id in sorted(placed)}
    flags = chunk_flags(contents, credits.values())
    return Coverage(
        repo_id=repo_id,
        snapshot=snapshot,
        directories=_by_directory(files, flags) if query.by == "directory" else None,
        files=await _by_file(database, repo_id, snapshot, files, flags)
        if query.by == "file"
        else None,
        **tally(flags.values())._asdict(),
    )


async def required_snapshot(database: Database, repo_id: str, wanted: AtSnapshot) -> str:
    snapshot = await database.read(lambda db: published_snapshot(db, repo_id, wanted))
    if snapshot is None:
        raise ApiError("not_found", "snapshot: it has not been published; run `auwai sync` first")
    return snapshot


async def credits_of(
    db: Connection, repo_id: str, contents: Mapping[str, str]
) -> dict[str, Credit]:
    """What is known of these chunks, and of all others with their content ids."""
    rows = await COVERAGE.find(db, "content_id", contents.values(), repo_id=repo_id)
    # An event need not give a content id, and then its chunk is found by its own id alone.
    unknown = contents.keys() - {row.chunk_id for row in rows}
    rows += await COVERAGE.find(db, "coverage_key", (coverage_key(repo_id, c) for c in unknown))
    return {row.chunk_id: Credit(row.chunk_id, row.content_id, row.flags) for row in rows}


def _by_directory(files: _Files, flags: Mapping[str, int]) -> list[DirectoryCoverage]:
    directories: dict[str, list[int]] = defaultdict(list)
    for path, chunks in files.items():
        directories[posixpath.dirname(path) or "."] += map(flags.__getitem__, chunks)
    return [
        DirectoryCoverage(directory=name, **tally(its_flags)._asdict())
        for name, its_flags in sorted(directories.items())
    ]


async def _by_file(
    database: Database, repo_id: str, snapshot: str, files: _Files, flags: Mapping[str, int]
) -> list[FileCoverage]:
    rows = await database.read(lambda db: FINDINGS.select(db, _OPEN, [repo_id]))
    findings = Counter[str]()
    for some in slices(rows, _FINDINGS_PER_TURN):
        held = await database.read(partial(located, repo_id=repo_id, snapshot=snapshot, rows=some))
        findings.update(at.path for row, at in held if at.chunk_ids and is_open(row, at))
    weighed = []
    for paths in slices(sorted(files), _FILES_PER_TURN):
        weighed += [
            FileCoverage(
                path=path,
                open_findings=findings[path],
                **weigh(
                    (size, flags[chunk_id]) for chunk_id, size in files[path].items()
                )._asdict(),
            )
            for path in paths
        ]
        await asyncio.sleep(0)  # so that other requests pass
    return weighed
