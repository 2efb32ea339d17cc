"""Keeps each repository's totals, and brings them up to date when they are asked for.

Nothing of this is stored, so a sync pays nothing for it. A request pays for the files that have
changed since the last one: by the change feed, and by the shards in which two snapshots differ.
"""

import asyncio

from auwai_adapters.database import Connection, Database
from auwai_ingest.checkpoints import has_reached
from auwai_ingest.tables.repos import REPOS, RepoRow
from auwai_ingest.tables.trees import SNAPSHOTS
from auwai_ingest.totals.feed import changed_since
from auwai_ingest.totals.findings import OpenFindings
from auwai_ingest.totals.tree import Folder
from auwai_ingest.totals.weighing import Scale
from auwai_protocol.errors import ApiError

_MOST_FILES = 100_000  # in all repositories but the latest, which take about 400 bytes for each


class KeptTotals:
    """The totals of the repositories that were last asked about, each at one snapshot."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[str, _Repository] = {}  # the least recently used first

    async def of(self, repo_id: str, snapshot: str, *, with_findings: bool) -> Folder:
        """The root, which holds all that was committed before the call. The next one changes it."""
        kept = self._kept.pop(repo_id, None) or _Repository(self._database, repo_id)
        while sum(it.root.totals.files for it in self._kept.values()) > _MOST_FILES:
            del self._kept[next(iter(self._kept))]
        self._kept[repo_id] = kept
        async with kept.lock:
            await kept.catch_up(snapshot, with_findings=with_findings)
            return kept.root


class _Repository:
    def __init__(self, database: Database, repo_id: str) -> None:
        self._database, self._repo_id = database, repo_id
        self.lock = asyncio.Lock()
        self._forget()

    def _forget(self) -> None:
        self.root, self._findings = Folder(), OpenFindings()
        self._as_of = "", 0  # a snapshot and a serial
        self._seen: RepoRow | None = None  # all that was weighed had been committed by then

    async def catch_up(self, snapshot: str, *, with_findings: bool) -> None:
        """It changes nothing until it has read all, so its caller may leave at any time."""
        repo, holds = await self._check(self._seen, self._as_of[0])
        if not holds:
            self._forget()
        (base, serial), now = self._as_of, (snapshot, repo.last_serial)
        locates = with_findings and self._findings.as_of != now
        if self._as_of == now and not locates:
            return

        scale = Scale(self._database, self._repo_id, snapshot)
        if base:
            marked = await changed_since(self._database, self._repo_id, "coverage", serial)
            weighed = await scale.changed_files(base, marked)
        else:
            weighed = await scale.all_files()
        self._findings.unsettle(weighed)
        spots = await self._findings.locate(*scale) if locates else {}
        latest, holds = await self._check(repo, base, snapshot)
        if not holds:
            raise ApiError("unavailable", "the snapshot was pruned or lost meanwhile; try again")

        self.root.put(weighed)
        self.root.add(self._findings.move(spots))
        self._as_of, self._seen = now, latest
        if locates:
            self._findings.as_of = now

    async def _check(self, seen: RepoRow | None, *snapshots: str) -> tuple[RepoRow, bool]:
        """The repository's row, and whether it still has all that it had, with these snapshots."""

        async def look_up(db: Connection) -> tuple[RepoRow, bool]:
            wanted = set(filter(None, snapshots))
            held = await SNAPSHOTS.find(db, "snapshot", wanted, repo_id=self._repo_id)
            for repo in await REPOS.find(db, "repo_id", [self._repo_id]):
                then = seen or repo
                is_whole = await has_reached(db, repo, then.history, then.epoch, then.last_serial)
                return repo, is_whole and len(held) == len(wanted)
            raise ApiError("not_found", "repo_id: it has been purged")

        return await self._database.read(look_up)
