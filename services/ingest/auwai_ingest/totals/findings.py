"""Which file each open finding is counted in."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.findings import MAY_BE_OPEN, is_open, located
from auwai_ingest.tables.notes import FINDINGS
from auwai_ingest.totals.feed import changed_since
from auwai_ingest.totals.tree import Totals
from auwai_protocol.slices import slices

_FINDINGS_PER_TURN = 500

_OPEN = f"WHERE repo_id = ? AND finding_id IN ? AND kind = 'finding' AND {MAY_BE_OPEN}"


class Spot(NamedTuple):
    """Where a finding counts, if anywhere, and whether only a change to it or there can move it."""

    path: str | None = None
    is_settled: bool = True


class OpenFindings:
    """A finding that lies inside its own chunk stays put until it or its file changes.

    Any other goes where ledgers place it, which the feed does not tell, so it is located each time.
    """

    def __init__(self) -> None:
        self.as_of = "", 0  # a snapshot and a serial
        self._paths: dict[str, str] = {}  # by finding id
        self._settled: dict[str, set[str]] = defaultdict(set)  # by path
        self._unsettled: set[str] = set()

    def unsettle(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._unsettled.update(self._settled.pop(path, ()))

    async def locate(self, database: Database, repo_id: str, snapshot: str) -> dict[str, Spot]:
        """The spots of all that may have moved."""
        changed = await changed_since(database, repo_id, "findings", self.as_of[1])
        spots = dict.fromkeys(changed | self._unsettled, Spot())
        for some in slices(sorted(spots), _FINDINGS_PER_TURN):
            spots |= await database.read(partial(_spots, repo_id, snapshot, some))
        return spots

    def move(self, spots: dict[str, Spot]) -> dict[str, Totals]:
        """Returns what that adds to the totals of each file."""
        added = Counter[str]()
        for finding_id, (path, is_settled) in spots.items():
            self._unsettled.discard(finding_id)
            if former := self._paths.pop(finding_id, None):
                added[former] -= 1
                self._settled.get(former, set()).discard(finding_id)
            if path:
                added[path] += 1
                self._paths[finding_id] = path
            if not is_settled:
                self._unsettled.add(finding_id)
            elif path:
                self._settled[path].add(finding_id)
        return {path: Totals(open_findings=count) for path, count in added.items()}


async def _spots(
    repo_id: str, snapshot: str, finding_ids: list[str], db: Connection
) -> dict[str, Spot]:
    rows = await FINDINGS.select(db, _OPEN, [repo_id, finding_ids])
    spots = {}
    for row, at in await located(db, repo_id, snapshot, [it for it in rows if it.cited]):
        path = at.path if at.chunk_ids and is_open(row, at) else None
        is_inside = at.freshness == "fresh" and at.chunk_ids == [row.chunk_id]
        spots[row.finding_id] = Spot(path, is_settled=bool(path) and is_inside)
    return spots
