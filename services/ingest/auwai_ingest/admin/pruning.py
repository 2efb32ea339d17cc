"""Deletes a repository's old snapshots and event ids, and what else has expired. Notes stay."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from auwai_adapters.database import Connection, Database
from auwai_ingest.admin.expiring import expire_anchors, expire_claims, expire_reads
from auwai_ingest.admin.turns import MergeUnfinished, pruning_turn
from auwai_ingest.checkpoints import DAY, PROOF_MILLIS
from auwai_ingest.merge.state import Merge
from auwai_ingest.queries.snapshots import default_snapshot
from auwai_ingest.tables.repos import REPOS, SEEN_EVENTS
from auwai_ingest.tables.trees import BRANCHES, MAINLINE, PLANS, SNAPSHOTS
from auwai_protocol.slices import slices

_ROWS_PER_TURN = 2000
_SNAPSHOTS_PER_TURN = 50  # each has up to 256 rows
_WORKING_TREE_MILLIS = 7 * DAY  # at most
_IDLE_MILLIS = 90 * DAY  # at least, before a branch counts as abandoned


class Pruned(NamedTuple):
    """How many rows of each kind were deleted."""

    snapshots: int
    event_ids: int
    anchors: int
    claims: int
    reads: int


class _Retention(NamedTuple):
    repo_id: str
    before: int
    open_plans: Collection[str]


async def prune(
    database: Database, before: int, sessions_before: int | None, open_plans: Collection[str]
) -> Pruned:
    """The default snapshot stays, each live branch's latest, and that of a plan with jobs left."""
    snapshots = event_ids = anchors = claims = reads = 0
    for repo in await database.read(lambda db: REPOS.select(db, "WHERE merged_into IS NULL", [])):
        retention = _Retention(repo.repo_id, before, open_plans)
        with suppress(MergeUnfinished):
            while expired := await database.write(_prune_snapshots, retention):
                snapshots += expired
            await database.write(_prune_files, retention)
            last: str | None = ""
            while last is not None:
                last, deleted = await database.write(_prune_event_ids, (retention, last))
                event_ids += deleted
            if sessions_before is not None:
                claims += await expire_claims(database, repo.repo_id, sessions_before)
                reads += await expire_reads(database, repo.repo_id, sessions_before)
            anchors += await expire_anchors(database, repo.repo_id, before, sessions_before or 0)
    return Pruned(snapshots, event_ids, anchors, claims, reads)


async def _prune_event_ids(
    db: Connection, turns: Sequence[tuple[_Retention, str]]
) -> list[tuple[str | None, int]]:
    ((retention, after),) = turns
    clauses = f"WHERE repo_id = ? AND event_id > ? ORDER BY event_id LIMIT {_ROWS_PER_TURN}"
    rows = await SEEN_EVENTS.select(db, clauses, [retention.repo_id, after])
    old = [row.event_id for row in rows if row.seen_at < retention.before]
    await _delete(db, retention.repo_id, SEEN_EVENTS.name, "event_id", old)
    return [(rows[-1].event_id if rows else None, len(old))]


async def _prune_snapshots(db: Connection, retentions: Sequence[_Retention]) -> list[int]:
    ((repo_id, before, open_plans),) = retentions
    async with pruning_turn(db, repo_id) as merge:  # or a new snapshot could inherit a lost shard
        plans = await PLANS.find(db, "plan_id", open_plans, repo_id=repo_id)
        kept = {await default_snapshot(db, repo_id), *(plan.snapshot for plan in plans)}
        kept |= await _prune_branches(merge, min(before, merge.now - _IDLE_MILLIS))
        old = await SNAPSHOTS.select(
            db,
            "WHERE repo_id = ? AND (published_at < ? OR dirty = 1 AND published_at < ?)",
            [repo_id, before, merge.now - _WORKING_TREE_MILLIS],
        )
        if expired := sorted({row.snapshot for row in old} - kept)[:_SNAPSHOTS_PER_TURN]:
            merge.repo = merge.repo._replace(labels_version=merge.repo.labels_version + 1)
        for table in ("snapshots", "snapshot_shards"):
            await _delete(db, repo_id, table, "snapshot", expired)
    return [len(expired)]


async def _prune_files(db: Connection, retentions: Sequence[_Retention]) -> list[None]:
    """Those that no snapshot has any more, and what speaks of them."""
    ((repo_id, before, _),) = retentions
    async with pruning_turn(db, repo_id) as merge:
        ended = "DELETE FROM epochs WHERE repo_id = ? AND ended_at < ?"
        await db.execute(ended, [repo_id, min(before, merge.now - PROOF_MILLIS)])
        await _delete_orphans(db, repo_id, "shard_files", "shard_id", "snapshot_shards")

        uploads = (
            "SELECT upload, MAX(received_at) FROM snapshot_parts WHERE repo_id = ? GROUP BY upload"
        )
        started = await db.fetch(uploads, [repo_id])
        abandoned = [upload for upload, last_part in started if last_part < before]
        await _delete(db, repo_id, "snapshot_parts", "upload", abandoned)
        if len(abandoned) == len(started):  # an upload's files are in no shard until it is whole
            cuts = "file_chunks", "other_cuts"
            for table in cuts:
                await _delete_orphans(db, repo_id, table, "file_id", "shard_files")
            await _delete_orphans(db, repo_id, "chunk_overlaps", "chunk_id", *cuts)
        await _prune_placements(db, repo_id)
    return [None]


async def _prune_branches(merge: Merge, idle_since: int) -> set[str]:
    """Returns the latest snapshots of those that stay."""
    rows = await BRANCHES.select(merge.db, "WHERE repo_id = ?", [merge.repo_id])
    mainline = [row for row in rows if row.branch_key == MAINLINE]
    live = [it for it in rows if it.updated_at >= idle_since and not it.is_hidden_by(mainline)]
    await BRANCHES.delete(merge.db, set(rows) - {*live, *mainline})
    return {row.snapshot for row in (*live, *mainline)}


async def _prune_placements(db: Connection, repo_id: str) -> None:
    """Those that speak of a version of a file which no snapshot has any more."""
    files = await _values_of(db, repo_id, "shard_files", "file_id") | {""}
    for column in ("home", "file_id"):
        named = await _values_of(db, repo_id, "placements", column)
        await _delete(db, repo_id, "placements", column, named - files)


async def _values_of(db: Connection, repo_id: str, table: str, column: str) -> set[str]:
    rows = await db.fetch(f"SELECT DISTINCT {column} FROM {table} WHERE repo_id = ?", [repo_id])
    return {row[0] for row in rows}


async def _delete_orphans(db: Connection, repo_id: str, table: str, key: str, *owners: str) -> None:
    orphans = await _values_of(db, repo_id, table, key)
    for owner in owners if orphans else ():
        orphans -= await _values_of(db, repo_id, owner, key)
    await _delete(db, repo_id, table, key, orphans)


async def _delete(db: Connection, repo_id: str, table: str, key: str, keys: Iterable[str]) -> None:
    for piece in slices(keys, _ROWS_PER_TURN):
        await db.execute(f"DELETE FROM {table} WHERE repo_id = ? AND {key} IN ?", [repo_id, piece])
