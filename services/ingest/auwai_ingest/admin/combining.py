"""Merges one repository into another, for a team whose checkouts have arrived at two ids.

The source is closed first, and emptied last. Each page of rows goes over in a transaction of its
own and can go over twice, so the service stays up, and a run that was cut short can be repeated.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from auwai_adapters.database import Connection, Database, Table
from auwai_ingest.admin import absorbing
from auwai_ingest.admin.purging import empty
from auwai_ingest.merge.recuts import carry_marks
from auwai_ingest.merge.state import Merge, merging
from auwai_ingest.tables.facts import FACTS
from auwai_ingest.tables.notes import (
    ANCHORS,
    CLAIMS,
    DISPUTES,
    FINDINGS,
    HISTORY,
    NOTES,
    PLACEMENTS,
)
from auwai_ingest.tables.reads import COVERAGE, READS
from auwai_ingest.tables.repos import CHANGE_FEED, REPOS, RESENT, SEEN_EVENTS
from auwai_ingest.tables.trees import (
    BRANCHES,
    FILE_CHUNKS,
    OTHER_CUTS,
    OVERLAPS,
    PLANS,
    SHARD_FILES,
    SNAPSHOT_SHARDS,
    SNAPSHOTS,
)
from auwai_protocol import limits
from auwai_protocol.errors import NotStored, SetupError

_ROWS_PER_PAGE = 200
_IN_ONE_PAGE = SNAPSHOTS, PLANS, BRANCHES  # to be ordered among the target's

_Absorb = Callable[[Merge, list[Any]], Awaitable[None]]

# A row of these never changes, or means the same on either side.
_AS_THEY_ARE: tuple[Table[Any], ...] = (
    *(SHARD_FILES, FILE_CHUNKS, OTHER_CUTS, OVERLAPS),
    *(SNAPSHOT_SHARDS, SEEN_EVENTS, ANCHORS, PLACEMENTS, RESENT),
)
# Notes go before what a purge or a retraction bars, and the feed after all that it speaks of.
_STEPS: tuple[tuple[Table[Any], _Absorb], ...] = (
    *((table, partial(absorbing.new_rows, table)) for table in _AS_THEY_ARE),
    (REPOS, absorbing.pin),
    (SNAPSHOTS, absorbing.snapshots),
    (PLANS, absorbing.plans),
    (BRANCHES, absorbing.branches),
    (NOTES, absorbing.notes),
    (DISPUTES, absorbing.disputes),
    (HISTORY, absorbing.history),
    (FINDINGS, absorbing.findings),
    (FACTS, absorbing.facts),
    (CLAIMS, absorbing.claims),
    (READS, absorbing.reads),
    (COVERAGE, absorbing.coverage),
    (CHANGE_FEED, absorbing.changes),
)


async def close(db: Connection, source: str, target: str) -> None:
    """From now on, the source refuses its callers and names the target."""
    if source == target:
        raise SetupError("a repository cannot be merged into itself")
    async with db.transaction():
        lock = f"WHERE repo_id IN ? ORDER BY repo_id {db.for_update}"
        known = {row.repo_id: row for row in await REPOS.select(db, lock, [[source, target]])}
        if source not in known:
            raise NotStored(f"the service knows nothing of {source}")
        for row in known.values():
            if row.merged_into not in (None, target):
                raise SetupError(f"{row.repo_id} has been merged into {row.merged_into}")
        await REPOS.put(db, [known[source]._replace(merged_into=target)])


async def move(database: Database, db: Connection, source: str, target: str) -> int:
    """Returns how many rows the source had. `db` is a connection of the caller's own."""

    async def reserve(db: Connection, _: Sequence[None]) -> list[int]:
        """A block of the target's serials, in which the rows of all tables keep their order."""
        (closed,) = await REPOS.find(db, "repo_id", [source])
        async with merging(db, target) as merge:
            if closed.secret:  # or a rename would make it young, and so trusting, again
                merge.change_repo(began_at=min(merge.repo.began_at, closed.began_at))
            return [merge.next_serial(closed.last_serial) - closed.last_serial]

    async def absorb(
        step: _Absorb, rows: list[Any], db: Connection, _: Sequence[None]
    ) -> list[int]:
        async with merging(db, target) as merge:
            await step(merge, rows)
            await carry_marks(merge)
            merge.next_serial()  # so that the next checkpoint covers the page, whatever it changed
        return [len(rows)]

    moved, offset = 0, await database.write(reserve, None)
    for table, step in _STEPS:
        size = limits.COUNT if table in _IN_ONE_PAGE else _ROWS_PER_PAGE
        by = "serial_no" if "serial_no" in table.record._fields else ""
        async for page in table.pages(db, size, by, repo_id=source):
            rows = [it._replace(serial_no=offset + it.serial_no) for it in page] if by else page
            moved += await database.write(partial(absorb, step, rows), None)
    db.allow_long_statements()
    async with db.transaction():
        await empty(db, source)
        await db.execute("UPDATE repos SET last_serial = 0 WHERE repo_id = ?", [source])
    return moved
