"""Shows, pins or resets a repository's default snapshot."""

from collections.abc import Sequence
from typing import NamedTuple

from auwai_adapters.database import Connection, Database
from auwai_ingest.merge.state import Merge, merging
from auwai_ingest.queries.snapshots import default_snapshot, latest_of_branch
from auwai_ingest.tables.repos import REPOS
from auwai_ingest.tables.trees import BRANCHES, MAINLINE, SNAPSHOTS
from auwai_protocol.errors import NotStored

_SHORTEST_PREFIX = 7


class DefaultSnapshot(NamedTuple):
    """The snapshot that a query means if it names none."""

    repo_id: str
    snapshot: str | None
    commit: str | None
    pinned: bool


async def set_default(
    database: Database, repo_id: str, pin: str | None, *, reset: bool
) -> DefaultSnapshot:
    async def apply(db: Connection, _: Sequence[None]) -> list[DefaultSnapshot]:
        if not await REPOS.find(db, "repo_id", [repo_id]):
            raise NotStored(f"the service knows nothing of {repo_id}")
        async with merging(db, repo_id) as merge:
            if pin is not None:
                merge.change_repo(pinned=await _snapshot_named(merge, pin))
            elif reset:
                await _reset(merge)
        snapshot = await default_snapshot(db, repo_id)
        rows = await SNAPSHOTS.find(db, "snapshot", [snapshot or ""], repo_id=repo_id)
        commit = rows[0].git_commit if rows else None
        return [DefaultSnapshot(repo_id, snapshot, commit, merge.repo.pinned is not None)]

    return await database.write(apply, None)


async def _reset(merge: Merge) -> None:
    """The next clean checkout of the default branch leads, as it must after a forced push."""
    mainline = await BRANCHES.find(merge.db, "branch_key", [MAINLINE], repo_id=merge.repo_id)
    await BRANCHES.put(merge.db, (row._replace(standing=0) for row in mainline))
    merge.change_repo(pinned=None, labels_version=merge.repo.labels_version + 1)


async def _snapshot_named(merge: Merge, name: str) -> str:
    """By a branch, by its id, or by its commit. The start of either id will do."""
    if latest := await latest_of_branch(merge.db, merge.repo_id, name):
        return latest
    rows = await SNAPSHOTS.select(merge.db, "WHERE repo_id = ?", [merge.repo_id])
    prefix = name.lower() if len(name) >= _SHORTEST_PREFIX else "\0"
    named = [row for row in rows if row.snapshot == name or row.snapshot.startswith(prefix)]
    named = named or [
        it for it in rows if not it.dirty and (it.git_commit or "").startswith(prefix)
    ]
    if len(named) != 1:
        how_many = "several snapshots" if named else "no snapshot, clean commit or branch"
        raise NotStored(f"{merge.repo_id} has {how_many} called {name}")
    return named[0].snapshot
