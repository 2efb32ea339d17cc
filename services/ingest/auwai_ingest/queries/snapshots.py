"""Which snapshot a query means, and where chunks and files lie in it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from auwai_adapters.database import Connection
from auwai_ingest.tables.trees import BRANCHES, MAINLINE, SNAPSHOT_SHARDS, SNAPSHOTS, branch_key
from auwai_protocol import ids
from auwai_protocol.errors import ApiError
from auwai_protocol.knowledge import AtSnapshot
from auwai_protocol.slices import slices

# Subqueries, because no planner reorders them: every step is a look-up by key. The index by chunk
# lacks `end_line`, and SQLite would rather scan the repository than use one that does not hold
# every column. A chunk is in many versions of its file, and only the snapshot's has a path.
_PLACES = """
    SELECT chunk_id, file_id, start_line, (
        SELECT end_line FROM {table} own WHERE own.repo_id = version.repo_id
        AND own.file_id = version.file_id AND own.chunk_id = version.chunk_id
    ), path FROM (
        SELECT repo_id, chunk_id, file_id, start_line, (
            SELECT path FROM shard_files file
            WHERE file.repo_id = chunk.repo_id AND file.file_id = chunk.file_id AND shard_id = (
                SELECT shard_id FROM snapshot_shards shard
                WHERE shard.repo_id = chunk.repo_id AND snapshot = ? AND shard.slot = chunk.slot
            )
        ) AS path FROM {table} chunk WHERE repo_id = ? AND chunk_id IN ?
    ) version WHERE path IS NOT NULL
"""
_FILES = "SELECT path, file_id FROM shard_files WHERE repo_id = ? AND shard_id IN ? AND path IN ?"
_DEFAULT = f"""
    SELECT COALESCE(pinned, (
        SELECT snapshot FROM branches
        WHERE branches.repo_id = repos.repo_id AND branch_key = '{MAINLINE}'
    )) FROM repos WHERE repo_id = ?
"""


class Place(NamedTuple):
    """The file of a chunk, and its lines there."""

    path: str
    start_line: int
    end_line: int
    file_id: str
    is_other_cut: bool  # the chunk is of another chunker version than the snapshot


class Layout(NamedTuple):
    """Where some chunks lie in a snapshot. Without a snapshot, none is stale."""

    snapshot: str | None
    places: Mapping[str, Place]

    def is_stale(self, chunk_id: str | None) -> bool:
        return self.snapshot is not None and chunk_id is not None and chunk_id not in self.places

    def start_of(self, chunk_id: str | None, recorded: int) -> int:
        """The line on which a chunk starts, or did when something was recorded about it."""
        place = self.places.get(chunk_id or "")
        return place.start_line if place else recorded


async def default_snapshot(db: Connection, repo_id: str) -> str | None:
    """The one that is pinned, else the default branch's latest, else the last published."""
    for (chosen,) in await db.fetch(_DEFAULT, [repo_id]):
        if chosen:
            return str(chosen)
    last = await SNAPSHOTS.select(
        db, "WHERE repo_id = ? ORDER BY serial_no DESC LIMIT 1", [repo_id]
    )
    return last[0].snapshot if last else None


async def latest_of_branch(db: Connection, repo_id: str, name: str) -> str | None:
    """A local branch with the default one's name may be ahead of it, or behind."""
    rows = await BRANCHES.find(db, "branch_key", [MAINLINE, branch_key(name)], repo_id=repo_id)
    return next((row.snapshot for row in sorted(rows) if row.name == name), None)


async def published_snapshot(db: Connection, repo_id: str, wanted: AtSnapshot) -> str | None:
    """None if the snapshot asked for is not published, or there is none at all."""
    if wanted.branch:
        if latest := await latest_of_branch(db, repo_id, wanted.branch):
            return latest
        raise ApiError("not_found", "branch: no checkout has synced it")
    if wanted.snapshot is None:
        return await default_snapshot(db, repo_id)
    is_here = await SNAPSHOTS.find(db, "snapshot", [wanted.snapshot], repo_id=repo_id)
    return wanted.snapshot if is_here else None


async def lay_out(
    db: Connection, repo_id: str, snapshot: str | None, chunk_ids: Iterable[str]
) -> Layout:
    """A chunk of another chunker version has its place too, if the file's text is the same."""
    if snapshot is None:
        return Layout(None, {})
    wanted = set(chunk_ids)
    places = await places_in(db, repo_id, snapshot, wanted)
    places |= await places_in(db, repo_id, snapshot, wanted - places.keys(), "other_cuts")
    return Layout(snapshot, places)


async def places_in(
    db: Connection, repo_id: str, snapshot: str, chunk_ids: Iterable[str], cut: str = "file_chunks"
) -> dict[str, Place]:
    """The places of those of the chunks that the snapshot has."""
    places: dict[str, Place] = {}
    for piece in slices(chunk_ids, 2000):
        rows = await db.fetch(_PLACES.format(table=cut), [snapshot, repo_id, piece])
        places |= {
            it: Place(path, first, last, file_id, is_other_cut=cut == "other_cuts")
            for it, file_id, first, last, path in rows
        }
    return places


async def files_at(
    db: Connection, repo_id: str, snapshot: str, paths: Iterable[str]
) -> defaultdict[str, str]:
    """The ids of a snapshot's files, by path. That of a file which it lacks is empty."""
    found = defaultdict[str, str](str)
    for piece in slices(sorted(set(paths)), 500):
        slots = map(ids.slot, piece)
        shards = await SNAPSHOT_SHARDS.find(db, "slot", slots, repo_id=repo_id, snapshot=snapshot)
        if shard_ids := [shard.shard_id for shard in shards]:
            rows = await db.fetch(_FILES, [repo_id, shard_ids, piece])
            found.update((path, file_id) for path, file_id in rows)
    return found
