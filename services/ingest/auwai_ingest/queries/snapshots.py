"""Which snapshot a query means, and where chunks lie in it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from auwai_adapters.database import Connection
from auwai_ingest.tables import SNAPSHOTS
from auwai_protocol.slices import slices

# Subqueries, because no planner reorders them: every step is a look-up by key. The path is null
# where the chunk's file is not in the snapshot.
_PLACES = """
    SELECT chunk_id, start_line, (
        SELECT path FROM shard_files file
        WHERE file.repo_id = chunk.repo_id AND file.file_id = chunk.file_id AND file.shard_id = (
            SELECT shard_id FROM snapshot_shards shard
            WHERE shard.repo_id = chunk.repo_id AND shard.snapshot = ? AND shard.slot = chunk.slot
        )
    )
    FROM {table} chunk WHERE repo_id = ? AND chunk_id IN ?
"""


class Place(NamedTuple):
    """The file of a chunk, and the line on which it starts."""

    path: str
    start_line: int


class Layout(NamedTuple):
    """Where some chunks lie in a snapshot. Without a snapshot, none is stale."""

    snapshot: str | None
    places: Mapping[str, Place]

    def is_stale(self, chunk_id: str | None) -> bool:
        return self.snapshot is not None and chunk_id is not None and chunk_id not in self.places

    def offset(self, chunk_id: str | None, chunk_start: int) -> int:
        """What turns a line of the chunk into a line of its file."""
        place = self.places.get(chunk_id or "")
        return (place.start_line if place else chunk_start) - 1

    def placed(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Puts lines of the file in place of lines of the chunk."""
        offset = self.offset(fields["chunk_id"], fields["chunk_start"])
        for name in ("start_line", "end_line"):
            if fields[name]:
                fields[name] += offset
        fields["stale"] = self.is_stale(fields["chunk_id"])
        return fields

    def bears_on(self, wanted: str | None, recorded_at: str, chunks: Iterable[str | None]) -> bool:
        """`snapshot=` keeps what was recorded at that snapshot, or is about a chunk that it has."""
        return wanted in (None, recorded_at) or any(chunk in self.places for chunk in chunks)


async def default_snapshot(db: Connection, repo_id: str) -> str | None:
    """The newest clean snapshot of the default branch, else the newest.

    Commit time comes first, so that a worker on an old checkout does not turn the clock back.
    """
    mainline = "AND default_branch = 1 AND dirty = 0 ORDER BY committed_at DESC, serial_no DESC"
    for choice in (mainline, "ORDER BY serial_no DESC"):
        if rows := await SNAPSHOTS.select(db, f"WHERE repo_id = ? {choice} LIMIT 1", [repo_id]):
            return rows[0].snapshot
    return None


async def published_snapshot(db: Connection, repo_id: str, wanted: str | None) -> str | None:
    """The snapshot asked for if it is published, or the default if none was asked for."""
    if wanted is None:
        return await default_snapshot(db, repo_id)
    return wanted if await SNAPSHOTS.find(db, "snapshot", [wanted], repo_id=repo_id) else None


async def lay_out(
    db: Connection, repo_id: str, snapshot: str | None, chunk_ids: Iterable[str]
) -> Layout:
    """A chunk of another chunker version has its place too, if the file's text is the same."""
    places: dict[str, Place] = {}
    wanted = set(chunk_ids)
    for table in ("file_chunks", "other_cuts") if snapshot is not None else ():
        for piece in slices(wanted - places.keys(), 2000):
            rows = await db.fetch(_PLACES.format(table=table), [snapshot, repo_id, piece])
            places |= {chunk_id: Place(path, line) for chunk_id, line, path in rows if path}
    return Layout(snapshot, places)
