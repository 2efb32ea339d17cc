"""A `snapshot` event: one part of a tree's difference from a snapshot that is already here.

A snapshot points at shards, a shard at files and a file at chunks, each named by the hash of what
it holds (see `auwai_protocol.ids`). A new snapshot writes only the shards that its changes touch.
"""

import json
from collections import defaultdict

from auwai_ingest.merge.branches import move_branches
from auwai_ingest.merge.recuts import store_recuts
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.trees import (
    FILE_CHUNKS,
    SHARD_FILES,
    SNAPSHOT_PARTS,
    SNAPSHOT_SHARDS,
    SNAPSHOTS,
    FileChunkRow,
    ShardFileRow,
    ShardRow,
    SnapshotPartRow,
    SnapshotRow,
)
from auwai_protocol import ids
from auwai_protocol.events import Rejection, SnapshotEvent
from auwai_protocol.payloads import SnapshotData

FileChanges = dict[str, str | None]  # new file ids by path, with None for a removed file


async def merge_snapshot(merge: Merge, sent: Sent[SnapshotEvent]) -> Rejection | None:
    event = sent.event

    def rejection(code: str, message: str) -> Rejection:
        return Rejection(event_id=event.event_id, code=code, message=message)

    base = event.data.base
    names = (event.snapshot, base or event.snapshot)
    found = await SNAPSHOTS.find(merge.db, "snapshot", names, repo_id=merge.repo_id)
    known = {row.snapshot: row for row in found}
    if event.snapshot not in known:
        if base is not None and base not in known:
            return rejection("unknown_base", "the base is not here; send the snapshot in full")
        changes = await _gather(merge, event, await _store_files(merge, event.data))
        if changes is None:
            return None
        if not await _store_shards(merge, event.snapshot, base, changes):
            return rejection("snapshot_mismatch", "the manifest does not hash to the snapshot id")
    await _label(merge, event, sent.principal, known.get(event.snapshot))
    await move_branches(merge, sent)
    return None


async def _store_files(merge: Merge, data: SnapshotData) -> FileChanges:
    changes: FileChanges = dict.fromkeys(data.removed)
    rows = []
    for file in data.files:
        file_id = ids.file_id(file.path, (chunk.chunk_id for chunk in file.chunks))
        changes[file.path], slot = file_id, ids.slot(file.path)
        rows += [FileChunkRow(merge.repo_id, file_id, slot=slot, **vars(c)) for c in file.chunks]
    await FILE_CHUNKS.add(merge.db, rows)
    await store_recuts(merge, data.files)
    return changes


async def _gather(merge: Merge, event: SnapshotEvent, changes: FileChanges) -> FileChanges | None:
    """The changes of all the upload's parts, or None while some have yet to arrive."""
    data = event.data
    if data.parts == 1:
        return changes
    upload = ids.digest(event.snapshot, data.base, data.upload_id, data.parts)
    part = SnapshotPartRow(merge.repo_id, upload, data.part, json.dumps(changes), merge.now)
    await SNAPSHOT_PARTS.put(merge.db, [part])
    where, values = "WHERE repo_id = ? AND upload = ?", [merge.repo_id, upload]
    ((arrived,),) = await merge.db.fetch(f"SELECT COUNT(*) FROM snapshot_parts {where}", values)
    if arrived < data.parts:
        return None
    parts = await SNAPSHOT_PARTS.select(merge.db, where + " ORDER BY part", values)
    await SNAPSHOT_PARTS.delete(merge.db, parts)
    return {path: file for each in parts for path, file in json.loads(each.file_ids).items()}


async def _store_shards(
    merge: Merge, snapshot: str, base: str | None, changes: FileChanges
) -> bool:
    """Store the base's shards with the changes applied, if together they hash to `snapshot`."""
    repo_id = merge.repo_id
    inherited = await SNAPSHOT_SHARDS.find(merge.db, "snapshot", [base or ""], repo_id=repo_id)
    shards = {row.slot: row.shard_id for row in inherited}
    touched = {ids.slot(path) for path in changes}
    replaced = [shards.pop(slot) for slot in touched & shards.keys()]
    neighbours = await SHARD_FILES.find(merge.db, "shard_id", replaced, repo_id=repo_id)

    by_slot: dict[int, dict[str, str]] = defaultdict(dict)
    for path, file_id in ({row.path: row.file_id for row in neighbours} | changes).items():
        if file_id is not None:
            by_slot[ids.slot(path)][path] = file_id
    shards |= {slot: ids.shard_id(files.values()) for slot, files in by_slot.items()}
    if ids.snapshot_id_of_shards(shards.values()) != snapshot:
        return False

    await SHARD_FILES.add(
        merge.db,
        (
            ShardFileRow(repo_id, shards[slot], file_id, path)
            for slot, files in by_slot.items()
            for path, file_id in files.items()
        ),
    )
    await SNAPSHOT_SHARDS.add(merge.db, (ShardRow(repo_id, snapshot, *s) for s in shards.items()))
    return True


async def _label(
    merge: Merge, event: SnapshotEvent, principal: str, earlier: SnapshotRow | None
) -> None:
    labels = event.data.labels
    row = SnapshotRow(
        repo_id=merge.repo_id,
        snapshot=event.snapshot,
        serial_no=merge.next_serial(),
        chunker_version=event.data.chunker_version,
        git_commit=labels.commit,
        committed_at=labels.committed_at,
        branch=(labels.default_name if labels.is_mainline else None) or labels.branch,
        dirty=int(labels.dirty),
        default_branch=int(labels.default_branch),
        author=event.author,
        principal=principal,
        published_at=merge.now,
    )
    # The same tree on a new branch is still the default branch's tree.
    if earlier and _standing(row) < _standing(earlier):
        row = earlier._replace(published_at=merge.now)
    await SNAPSHOTS.put(merge.db, [row])


def _standing(row: SnapshotRow) -> tuple[bool, bool]:
    return not row.dirty, bool(row.default_branch)
