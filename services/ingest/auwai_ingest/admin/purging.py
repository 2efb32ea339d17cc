"""Deletes one note, or all that is known of one repository."""

from collections.abc import Sequence

from auwai_adapters.database import Connection, Database
from auwai_ingest.merge.purges import purge
from auwai_ingest.merge.state import merging
from auwai_ingest.tables import ALL_TABLES
from auwai_ingest.tables.repos import REPOS


async def purge_note(database: Database, repo_id: str, note_id: str) -> bool:
    async def apply(db: Connection, _: Sequence[None]) -> list[bool]:
        if not await REPOS.find(db, "repo_id", [repo_id]):
            return [False]
        async with merging(db, repo_id) as merge:
            return [await purge(merge, note_id)]

    return await database.write(apply, None)


async def purge_repo(db: Connection, repo_id: str) -> bool:
    db.allow_long_statements()
    async with db.transaction():
        known = await REPOS.select(db, f"WHERE repo_id = ? {db.for_update}", [repo_id])
        await empty(db, repo_id)
        await REPOS.delete(db, known)
    return bool(known)


async def empty(db: Connection, repo_id: str) -> None:
    """Delete all of a repository's rows but its own in `repos`."""
    for table in ALL_TABLES:
        if table is not REPOS:
            await db.execute(f"DELETE FROM {table.name} WHERE repo_id = ?", [repo_id])
