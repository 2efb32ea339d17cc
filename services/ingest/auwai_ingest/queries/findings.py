"""`GET /v1/findings`, one finding with its history, and the findings that mark some chunks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.freshness import Location, bears_on, locate
from auwai_ingest.queries.scanning import Scan, Search, is_within, only_repo, page_of, visible_repos
from auwai_ingest.queries.snapshots import lay_out, published_snapshot
from auwai_ingest.tables.notes import FINDING_WORDS, FINDINGS, HISTORY, FindingRow
from auwai_ingest.tables.repos import RESENT
from auwai_protocol import history
from auwai_protocol.errors import ApiError
from auwai_protocol.history import Entry
from auwai_protocol.knowledge import Finding, Findings, FindingsQuery
from auwai_protocol.routes import Caller
from auwai_protocol.terms import rfc3339
from auwai_protocol.triage import FindingDetail, FindingQuery, HistoryEntry
from auwai_protocol.words import Query

MAY_BE_OPEN = "(status = 'open' OR with_fix = 1)"

_NOWHERE = Location("fresh", "", 0, 0, stale=False, has_chunk=False, chunk_ids=[])
_ROUND_A_PATH = re.compile(r"(?<!\S)\./|(?<=\w):\d+(?:-\d+)?(?!\S)")  # as in ./a.py:3-9
_CHUNKS_OF_FILE = "SELECT chunk_id FROM {} WHERE repo_id = ? AND file_id = ?"
_ANCHORS_IN_FILE = "SELECT anchor_id FROM placements WHERE repo_id = ? AND file_id = ?"

Located = list[tuple[FindingRow, Location]]


async def located(
    db: Connection, repo_id: str, snapshot: str | None, rows: Sequence[FindingRow]
) -> Located:
    found = await locate(db, repo_id, snapshot, (it for row in rows for it in row.recorded))
    return [(row, next((found[it] for it in row.recorded), _NOWHERE)) for row in rows]


def is_open(row: FindingRow, location: Location) -> bool:
    """What is fixed elsewhere is still open here."""
    return row.status == "open" or history.is_fixed_elsewhere(row._asdict(), location.freshness)


async def in_file(db: Connection, repo_id: str, snapshot: str, file_id: str) -> Located:
    """The findings whose lines are in one file of a snapshot, and perhaps a few more."""
    key = [repo_id, file_id]
    chunks = [
        await db.fetch(_CHUNKS_OF_FILE.format(it), key) for it in ("file_chunks", "other_cuts")
    ]
    chunk_ids = (row[0] for rows in chunks for row in rows)
    anchor_ids = (row[0] for row in await db.fetch(_ANCHORS_IN_FILE, key))
    rows = await FINDINGS.find(db, "chunk_id", chunk_ids, repo_id=repo_id)
    rows += await FINDINGS.find(db, "anchor_id", anchor_ids, repo_id=repo_id)
    return await located(db, repo_id, snapshot, [*set(rows)])


async def findings(database: Database, caller: Caller, query: FindingsQuery) -> Findings:
    async def show(db: Connection, repo_id: str, rows: list[FindingRow]) -> list[Finding | None]:
        held = await located(db, repo_id, await published_snapshot(db, repo_id, query), rows)
        restorers = await restorers_of(db, repo_id, (row.finding_id for row in rows))
        return [
            _finding(row, location, restorers) if _is_wanted(query, row, location) else None
            for row, location in held
        ]

    conditions = {
        "finding_id = ?": query.finding_id,
        "author = ?": query.author,
        "(status = ? OR with_fix = 1)" if query.status == "open" else "status = ?": query.status,
        "severity = ?": query.severity,
        "kind = ?": query.kind,
    }
    among = await _serials_on_chunk(database, caller, query) if query.chunk_id else None
    search = Search(Query.parse(query.query), FINDING_WORDS)
    scan = Scan(
        FINDINGS, show, conditions, search, newest_first=query.order == "newest", among=among
    )
    page, cursor = await page_of(database, caller, query, scan)
    return Findings(findings=page, next_cursor=cursor)


def _is_wanted(query: FindingsQuery, row: FindingRow, location: Location) -> bool:
    return (
        bears_on(query.snapshot, row.snapshot, [location] if row.cited else [])
        and query.chunk_id in (None, row.chunk_id, *location.chunk_ids)
        and (query.status != "open" or is_open(row, location))
        and (not query.path or is_within(location.path, query.path))
        and (not query.freshness or location.freshness in query.freshness)
        and (not query.search or _is_found(query.search, row, location))
    )


def _is_found(search: str, row: FindingRow, location: Location) -> bool:
    about = row.text, location.path, row.path or "", row.author, row.principal, row.finding_id
    return Query.parse(_ROUND_A_PATH.sub("", search)).matches("\n".join(about))


async def _serials_on_chunk(database: Database, caller: Caller, query: FindingsQuery) -> list[int]:
    """Of the findings that were recorded in the chunk, or span it now."""
    chunk_id, repo_ids = query.chunk_id or "", await visible_repos(database, caller, query.repo_id)

    async def look_up(db: Connection) -> list[int]:
        rows: list[FindingRow] = []
        for repo_id in repo_ids:
            rows += await FINDINGS.find(db, "chunk_id", [chunk_id], repo_id=repo_id)
            snapshot = await published_snapshot(db, repo_id, query)
            for place in (await lay_out(db, repo_id, snapshot, [chunk_id])).places.values():
                near = await in_file(db, repo_id, snapshot or "", place.file_id)
                rows += (row for row, location in near if chunk_id in location.chunk_ids)
        return sorted({row.serial_no for row in rows})

    return await database.read(look_up)


async def finding(database: Database, caller: Caller, query: FindingQuery) -> FindingDetail:
    repo_id = await only_repo(database, caller, query.repo_id)

    async def show(db: Connection) -> FindingDetail:
        rows = await FINDINGS.find(db, "finding_id", [query.finding_id], repo_id=repo_id)
        if not rows:
            raise ApiError("not_found", "finding_id: the repository has no such finding")
        (held,) = await located(db, repo_id, await published_snapshot(db, repo_id, query), rows)
        entries = history.in_order((await histories_of(db, repo_id, rows))[query.finding_id])
        subjects = [query.finding_id, *(entry.entry_id for entry in entries)]
        restorers = await restorers_of(db, repo_id, subjects)
        shown = [_history_entry(entry, restorers) for entry in entries]
        return FindingDetail(finding=_finding(*held, restorers), history=shown)

    return await database.read(show)


async def histories_of(
    db: Connection, repo_id: str, rows: Sequence[FindingRow]
) -> defaultdict[str, list[Entry]]:
    by_id, entries = {row.finding_id: row for row in rows}, defaultdict(list)
    for stored in sorted(await HISTORY.find(db, "finding_id", by_id, repo_id=repo_id)):
        if by_id[stored.finding_id].takes(entry := stored.entry):
            entries[entry.finding_id].append(entry)
    return entries


async def restorers_of(
    db: Connection, repo_id: str, subjects: Iterable[str]
) -> dict[str, str | None]:
    rows = await RESENT.find(db, "subject", subjects, repo_id=repo_id)
    return {row.subject: row.restored_by for row in rows}


def _finding(row: FindingRow, location: Location, restorers: dict[str, str | None]) -> Finding:
    fields = row._asdict()
    return Finding(
        **location.shown(fields) | {"created_at": rfc3339(row.created_at)},
        fixed_elsewhere=history.is_fixed_elsewhere(fields, location.freshness),
        restored_by=restorers.get(row.finding_id),
    )


def _history_entry(entry: Entry, restorers: dict[str, str | None]) -> HistoryEntry:
    anchor = entry.anchor
    first, last = anchor.lines_from(anchor.chunk_start) if anchor else (None, None)
    return HistoryEntry(
        **entry._asdict() | {"at": rfc3339(entry.at)},
        status=entry.status,
        path=anchor.path if anchor else None,
        start_line=first,
        end_line=last,
        restored_by=restorers.get(entry.entry_id),
    )
