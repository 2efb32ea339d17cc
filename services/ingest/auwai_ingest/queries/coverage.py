"""`GET /v1/coverage`: a snapshot's totals, in all or in parts."""

import asyncio
import posixpath
from collections import defaultdict
from typing import Any

from auwai_adapters.database import Database
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import published_snapshot
from auwai_ingest.totals.kept import KeptTotals
from auwai_ingest.totals.tree import Folder, Totals
from auwai_protocol import limits
from auwai_protocol.coverage import Tally
from auwai_protocol.errors import ApiError
from auwai_protocol.knowledge import (
    AreaCoverage,
    AtSnapshot,
    Coverage,
    CoverageQuery,
    DirectoryCoverage,
    FileCoverage,
)
from auwai_protocol.routes import Caller
from auwai_protocol.slices import slices

_FILES_PER_TURN = 1000


async def coverage(
    database: Database, kept: KeptTotals, caller: Caller, query: CoverageQuery
) -> Coverage:
    repo_id = await only_repo(database, caller, query.repo_id)
    snapshot = await required_snapshot(database, repo_id, query)
    root = await kept.of(repo_id, snapshot, with_findings=query.by in ("file", "size"))
    answer = Coverage(repo_id=repo_id, snapshot=snapshot, **_counts(root.totals))
    match query.by:
        case "directory":
            answer.directories = _by_directory(root)
        case "file":
            answer.files = await _by_file(root)
        case "size":
            outline = root.outline(limits.AREAS)
            answer.areas = [AreaCoverage(path=path, **it._asdict()) for path, it in outline]
    return answer


async def required_snapshot(database: Database, repo_id: str, wanted: AtSnapshot) -> str:
    snapshot = await database.read(lambda db: published_snapshot(db, repo_id, wanted))
    if snapshot is None:
        raise ApiError("not_found", "snapshot: it has not been published; run `auwai sync` first")
    return snapshot


def _counts(totals: Totals) -> dict[str, Any]:
    return Tally.of(*totals[1:5])._asdict()


def _by_directory(root: Folder) -> list[DirectoryCoverage]:
    own: dict[str, list[Totals]] = defaultdict(list)
    for path, folder in root.walk():
        own[posixpath.dirname(path) or "."] += folder.files.values()
    return [
        DirectoryCoverage(directory=name, **_counts(totals))
        for name, files in sorted(own.items())
        if (totals := Totals.of_all(files)).total_chunks
    ]


async def _by_file(root: Folder) -> list[FileCoverage]:
    files = [(path + name, it) for path, each in root.walk() for name, it in each.files.items()]
    shown = []
    for some in slices(sorted(files), _FILES_PER_TURN):
        shown += [FileCoverage(path=path, **totals._asdict()) for path, totals in some]
        await asyncio.sleep(0)  # so that other requests pass
    return shown
