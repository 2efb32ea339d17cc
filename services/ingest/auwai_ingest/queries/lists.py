"""The list routes: which rows each one scans, and how it shows them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter

from auwai_adapters.database import Connection, Database
from auwai_ingest import tables
from auwai_ingest.queries.scanning import Scan, Search, page_of, visible_repos
from auwai_ingest.queries.snapshots import Layout, default_snapshot, lay_out, published_snapshot
from auwai_ingest.tables import ClaimRow, FactRow, FindingRow, PlanRow, SnapshotRow
from auwai_protocol import knowledge
from auwai_protocol.errors import ApiError
from auwai_protocol.events import CitationData
from auwai_protocol.knowledge import (
    ChunkQuery,
    Citation,
    Claim,
    Fact,
    Finding,
    OrderedQuery,
    Plan,
    Snapshot,
)
from auwai_protocol.paging import KeyText, PageQuery, read_cursor, write_cursor
from auwai_protocol.routes import Caller
from auwai_protocol.terms import rfc3339
from auwai_protocol.words import Query

_MOST_SHARED_ROWS = 5000
_CITATIONS = TypeAdapter(list[CitationData])
_REPO_CURSOR: TypeAdapter[str] = TypeAdapter(KeyText)


async def facts(database: Database, caller: Caller, query: knowledge.FactsQuery) -> knowledge.Facts:
    is_plain = not (query.query or query.kind or query.cursor)
    if query.repo_id and query.chunk_id and is_plain:
        whole = await database.read_together(_facts_of_chunks, query)
        if whole is not None:
            return whole

    async def show(db: Connection, repo_id: str, rows: list[FactRow]) -> list[Fact | None]:
        layout = await _layout(db, repo_id, query, (row.chunk_id for row in rows))
        if query.snapshot and not layout.snapshot and await default_snapshot(db, repo_id):
            if query.repo_id:
                raise ApiError("not_found", "snapshot: it has not been published")
            return [None] * len(rows)  # it may be another repository's
        hidden = (layout.is_stale(row.chunk_id) and not query.include_stale for row in rows)
        return [
            None if hide else _fact(row, layout) for row, hide in zip(rows, hidden, strict=True)
        ]

    conditions = {"chunk_id = ?": query.chunk_id, "kind = ?": query.kind}
    scan = Scan(tables.FACTS, show, conditions, Search(Query.parse(query.query), tables.FACT_WORDS))
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Facts(facts=page, next_cursor=cursor)


async def _facts_of_chunks(
    db: Connection, queries: Sequence[knowledge.FactsQuery]
) -> list[knowledge.Facts | None]:
    """Agents ask this after each read, so those who wait share three statements.

    None leaves a query to the scan: it needs more than a page, or names an unknown snapshot.
    """
    answers: list[knowledge.Facts | None] = [None] * len(queries)
    groups = defaultdict(list)
    for place, query in enumerate(queries):
        groups[query.repo_id or "", query.snapshot].append((place, query))
    for (repo_id, wanted), group in groups.items():
        chunk_ids = {query.chunk_id or "" for _, query in group}
        layout = await _layout(db, repo_id, group[0][1], chunk_ids)
        clauses = f"WHERE repo_id = ? AND chunk_id IN ? LIMIT {_MOST_SHARED_ROWS}"
        rows = await tables.FACTS.select(db, clauses, [repo_id, list(chunk_ids)])
        if len(rows) == _MOST_SHARED_ROWS or (wanted and not layout.snapshot):
            continue
        held: dict[str | None, list[Fact]] = defaultdict(list)
        for row in sorted(rows):
            held[row.chunk_id].append(_fact(row, layout))
        for place, query in group:
            is_hidden = layout.is_stale(query.chunk_id) and not query.include_stale
            if len(shown := [] if is_hidden else held[query.chunk_id]) <= query.limit:
                answers[place] = knowledge.Facts(facts=shown)
    return answers


async def findings(
    database: Database, caller: Caller, query: knowledge.FindingsQuery
) -> knowledge.Findings:
    async def show(db: Connection, repo_id: str, rows: list[FindingRow]) -> list[Finding | None]:
        layout = await _layout(db, repo_id, query, (row.chunk_id for row in rows if row.chunk_id))
        return [
            _finding(row, layout)
            if layout.bears_on(query.snapshot, row.snapshot, [row.chunk_id])
            else None
            for row in rows
        ]

    conditions = {
        "chunk_id = ?": query.chunk_id,
        "finding_id = ?": query.finding_id,
        "author = ?": query.author,
        "status = ?": query.status,
        "severity = ?": query.severity,
        "kind = ?": query.kind,
    }
    search = Search(Query.parse(query.query), tables.FINDING_WORDS)
    scan = Scan(tables.FINDINGS, show, conditions, search, newest_first=query.order == "newest")
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Findings(findings=page, next_cursor=cursor)


async def claims(
    database: Database, caller: Caller, query: knowledge.ClaimsQuery
) -> knowledge.Claims:
    async def show(db: Connection, repo_id: str, rows: list[ClaimRow]) -> list[Claim | None]:
        cited = (chunk_id for row in rows for chunk_id in json.loads(row.chunk_ids))
        layout = await _layout(db, repo_id, query, cited)
        shown = (_claim(row, layout) for row in rows)
        return [
            c if layout.bears_on(query.snapshot, c.snapshot, c.chunk_ids) else None for c in shown
        ]

    conditions = {"answer_id = ?": query.answer_id, "status = ?": query.status}
    scan = Scan(tables.CLAIMS, show, conditions, citing=query.chunk_id)
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Claims(claims=page, next_cursor=cursor)


async def plans(database: Database, caller: Caller, query: OrderedQuery) -> knowledge.Plans:
    async def show(_: Connection, __: str, rows: list[PlanRow]) -> list[Plan]:
        return [Plan(**_timed(row._asdict(), "created_at")) for row in rows]

    scan = Scan(tables.PLANS, show, {}, newest_first=query.order == "newest")
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Plans(plans=page, next_cursor=cursor)


async def snapshots(database: Database, caller: Caller, query: OrderedQuery) -> knowledge.Snapshots:
    async def show(_: Connection, __: str, rows: list[SnapshotRow]) -> list[Snapshot]:
        return [Snapshot(**_timed(r._asdict(), "published_at"), commit=r.git_commit) for r in rows]

    scan = Scan(tables.SNAPSHOTS, show, {}, newest_first=query.order == "newest")
    page, cursor = await page_of(database, caller, query, scan)
    return knowledge.Snapshots(snapshots=page, next_cursor=cursor)


async def repos(database: Database, caller: Caller, query: PageQuery) -> knowledge.Repos:
    after = read_cursor(_REPO_CURSOR, query.cursor) if query.cursor else ""
    rest = [name for name in await visible_repos(database, caller, query.repo_id) if name > after]
    names = rest[: query.limit]

    async def show(db: Connection) -> list[knowledge.Repo]:
        return [
            knowledge.Repo(
                repo_id=row.repo_id,
                default_snapshot=await default_snapshot(db, row.repo_id),
                revision=f"{row.history}-{row.last_serial}",
            )
            for row in sorted(await tables.REPOS.find(db, "repo_id", names))
        ]

    cursor = write_cursor(_REPO_CURSOR, names[-1]) if len(rest) > len(names) else None
    return knowledge.Repos(repos=await database.read(show), next_cursor=cursor)


async def _layout(db: Connection, repo_id: str, query: ChunkQuery, chunks: Iterable[str]) -> Layout:
    return await lay_out(db, repo_id, await published_snapshot(db, repo_id, query.snapshot), chunks)


def _timed(fields: dict[str, Any], *times: str) -> dict[str, Any]:
    for name in times:
        fields[name] = rfc3339(fields[name])
    return fields


def _fact(row: FactRow, layout: Layout) -> Fact:
    offset = layout.offset(row.chunk_id, row.chunk_start)
    return Fact(
        repo_id=row.repo_id,
        snapshot=row.snapshot,
        author=row.author,
        principal=row.principal,
        fact_key=row.fact_key,
        revision=row.revision,
        kind=row.kind,
        text=row.text,
        source=row.source,
        chunk_id=row.chunk_id,
        path=row.path,
        start_line=row.start_line + offset,
        end_line=row.end_line + offset,
        stale=layout.is_stale(row.chunk_id),
        first_seen=rfc3339(row.first_seen),
        last_seen=rfc3339(row.last_seen),
    )


def _finding(row: FindingRow, layout: Layout) -> Finding:
    if place := layout.places.get(row.chunk_id or ""):
        row = row._replace(path=place.path)
    return Finding(**layout.placed(_timed(row._asdict(), "created_at")))


def _claim(row: ClaimRow, layout: Layout) -> Claim:
    citations = [
        Citation(**layout.placed(dict(citation)))
        for citation in _CITATIONS.validate_json(row.citations)
    ]
    lists = {"chunk_ids": json.loads(row.chunk_ids), "citations": citations}
    return Claim(**_timed(row._asdict(), "created_at") | lists)
