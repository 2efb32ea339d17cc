"""The lists of claims, plans, snapshots, branches and repositories."""

import json
from collections import defaultdict
from typing import Any

from pydantic import TypeAdapter

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.freshness import Location, bears_on, locate
from auwai_ingest.queries.scanning import Scan, page_of, visible_repos
from auwai_ingest.queries.snapshots import default_snapshot, lay_out, published_snapshot
from auwai_ingest.tables.notes import CLAIMS, ClaimRow
from auwai_ingest.tables.repos import REPOS
from auwai_ingest.tables.trees import (
    BRANCHES,
    MAINLINE,
    PLANS,
    SNAPSHOTS,
    BranchRow,
    PlanRow,
    SnapshotRow,
)
from auwai_protocol import knowledge
from auwai_protocol.freshness import freshness_of
from auwai_protocol.knowledge import Branch, Citation, Claim, OrderedQuery, Plan, Snapshot
from auwai_protocol.paging import KeyText, PageQuery, read_cursor, write_cursor
from auwai_protocol.routes import Caller
from auwai_protocol.terms import citation_status, rfc3339

_REPO_CURSOR: TypeAdapter[str] = TypeAdapter(KeyText)


async def claims(
    database: Database, caller: Caller, query: knowledge.ClaimsQuery
) -> knowledge.Claims:
    async def show(db: Connection, repo_id: str, rows: list[ClaimRow]) -> list[Claim | None]:
        snapshot = await published_snapshot(db, repo_id, query)
        recorded = [row.recorded for row in rows]
        found = await locate(db, repo_id, snapshot, (it for each in recorded for it in each))
        named = (it for row in rows for it in json.loads(row.chunk_ids) if query.snapshot)
        present = (await lay_out(db, repo_id, snapshot, named)).places

        def shown(row: ClaimRow, locations: list[Location]) -> Claim | None:
            claim = _claim(row, locations)
            has_chunk = not present.keys().isdisjoint(claim.chunk_ids)
            return claim if has_chunk or bears_on(query.snapshot, row.snapshot, locations) else None

        return [
            shown(r, [found[it] for it in each]) for r, each in zip(rows, recorded, strict=True)
        ]

    conditions = {"answer_id = ?": query.answer_id, "status = ?": query.status}
    scan = Scan(CLAIMS, show, conditions, citing=query.chunk_id)
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Claims(claims=page, next_cursor=cursor)


def _claim(row: ClaimRow, locations: list[Location]) -> Claim:
    """A citation with no chunk was of lines that did not exist."""
    citations = [
        Citation(**location.shown(stored) | ({} if stored["chunk_id"] else {"freshness": "gone"}))
        for stored, location in zip(json.loads(row.citations), locations, strict=True)
    ]
    lists = {"chunk_ids": json.loads(row.chunk_ids), "citations": citations}
    lists["misquotes"] = json.loads(row.misquotes or "[]")
    for citation in citations:
        citation.status = citation_status(citation.status, row.status)
    is_bare = lists["chunk_ids"] and not citations  # then nothing says which lines it means
    freshness = "unjudged" if is_bare else freshness_of(it.freshness for it in citations)
    return Claim(**_timed(row._asdict(), "created_at") | lists, freshness=freshness)


async def plans(database: Database, caller: Caller, query: OrderedQuery) -> knowledge.Plans:
    async def show(_: Connection, __: str, rows: list[PlanRow]) -> list[Plan]:
        return [Plan(**_timed(row._asdict(), "created_at")) for row in rows]

    scan = Scan(PLANS, show, {}, newest_first=query.order == "newest")
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Plans(plans=page, next_cursor=cursor)


async def snapshots(
    database: Database, caller: Caller, query: knowledge.SnapshotsQuery
) -> knowledge.Snapshots:
    async def show(db: Connection, repo_id: str, rows: list[SnapshotRow]) -> list[Snapshot | None]:
        heads = await BRANCHES.find(db, "snapshot", (row.snapshot for row in rows), repo_id=repo_id)
        names = defaultdict(list)
        for head in filter(None, await _without_local_mainline(db, repo_id, heads)):
            names[head.snapshot].append(head.name)
        return [
            Snapshot(**_timed(row._asdict(), "published_at"), commit=row.git_commit, branches=its)
            if query.branch in (None, row.branch, *its)
            else None
            for row in rows
            for its in [sorted(names[row.snapshot])]
        ]

    start = f"SUBSTR({{}}, 1, {len(query.prefix or '')})".format
    named = f"? IN ({start('snapshot')}, CASE WHEN dirty = 0 THEN {start('git_commit')} END)"
    scan = Scan(SNAPSHOTS, show, {named: query.prefix}, newest_first=query.order == "newest")
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Snapshots(snapshots=page, next_cursor=cursor)


async def branches(
    database: Database, caller: Caller, query: knowledge.BranchesQuery
) -> knowledge.Branches:
    async def show(db: Connection, repo_id: str, rows: list[BranchRow]) -> list[Branch | None]:
        return [
            _branch(row) if row and query.query.casefold() in row.name.casefold() else None
            for row in await _without_local_mainline(db, repo_id, rows)
        ]

    page, cursor = await page_of(
        database, caller, query, Scan(BRANCHES, show, {}, newest_first=True)
    )
    return knowledge.Branches(branches=page, next_cursor=cursor)


async def _without_local_mainline(
    db: Connection, repo_id: str, rows: list[BranchRow]
) -> list[BranchRow | None]:
    mainline = await BRANCHES.find(db, "branch_key", [MAINLINE], repo_id=repo_id)
    return [None if row.is_hidden_by(mainline) else row for row in rows]


def _branch(row: BranchRow) -> Branch:
    fields = _timed(row._asdict(), "updated_at")
    return Branch(**fields, commit=row.git_commit, is_default=row.branch_key == MAINLINE)


async def repos(database: Database, caller: Caller, query: PageQuery) -> knowledge.Repos:
    after = read_cursor(_REPO_CURSOR, query.cursor) if query.cursor else ""
    rest = [name for name in await visible_repos(database, caller, query.repo_id) if name > after]
    names = rest[: query.limit]

    async def show(db: Connection) -> list[knowledge.Repo]:
        return [
            knowledge.Repo(
                repo_id=row.repo_id,
                default_snapshot=await default_snapshot(db, row.repo_id),
                pinned=row.pinned is not None,
                revision=f"{row.history}-{row.last_serial}" + f"-{row.epoch}" * bool(row.epoch),
            )
            for row in sorted(await REPOS.find(db, "repo_id", names))
        ]

    cursor = write_cursor(_REPO_CURSOR, names[-1]) if len(rest) > len(names) else None
    return knowledge.Repos(repos=await database.read(show), next_cursor=cursor)


def _timed(fields: dict[str, Any], *times: str) -> dict[str, Any]:
    for name in times:
        fields[name] = rfc3339(fields[name])
    return fields
