"""The transaction in which a prune takes one turn at a repository."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from auwai_adapters.database import Connection
from auwai_ingest.merge.state import Merge, merging
from auwai_ingest.tables.repos import REPOS


class MergeUnfinished(Exception):
    """Another repository is partly here, so a row may have come before those that need it."""


@asynccontextmanager
async def pruning_turn(db: Connection, repo_id: str) -> AsyncIterator[Merge]:
    """Each turn looks, since a merge may begin during a prune. An emptied source has no serials."""
    async with merging(db, repo_id) as merge:
        if await REPOS.select(db, "WHERE merged_into = ? AND last_serial > 0", [repo_id]):
            raise MergeUnfinished
        yield merge
