"""`GET /v1/summary` and `GET /v1/answers`: findings and claims, counted."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import get_args

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.findings import is_open, located
from auwai_ingest.queries.freshness import locate
from auwai_ingest.queries.scanning import Scan, only_repo, page_of
from auwai_ingest.queries.snapshots import published_snapshot
from auwai_ingest.tables.notes import CLAIMS, FINDINGS, ClaimRow, Recorded
from auwai_protocol import limits
from auwai_protocol.freshness import freshness_of
from auwai_protocol.overview import Answer, Answers, AnswersQuery, Summary, SummaryQuery
from auwai_protocol.routes import Caller
from auwai_protocol.terms import ClaimStatus, FindingStatus, Severity, rfc3339

_FINDINGS = """
    SELECT status, severity, COUNT(*) FROM findings WHERE repo_id = ? AND kind = 'finding'
    GROUP BY status, severity
"""
_AUTHORS = f"""
    SELECT DISTINCT author FROM findings WHERE repo_id = ? AND kind = 'finding'
    ORDER BY author LIMIT {limits.PAGE_ROWS}
"""
_WITH_A_FIX = "WHERE repo_id = ? AND kind = 'finding' AND with_fix = 1"
_CLAIMS = "SELECT status, COUNT(*) FROM claims WHERE repo_id = ? GROUP BY status"
# Only columns that the index holds, or SQLite scans the repository instead.
_SERIALS = "SELECT serial_no FROM claims WHERE repo_id = ? AND answer_id IN ?"
# An answer has no row of its own, so one of its claims stands for it.
_IS_FIRST = """serial_no = (
    SELECT MIN(serial_no) FROM claims sibling
    WHERE sibling.repo_id = claims.repo_id AND sibling.answer_id = claims.answer_id
      AND sibling.status LIKE ?
)"""


async def summary(database: Database, caller: Caller, query: SummaryQuery) -> Summary:
    repo_id = await only_repo(database, caller, query.repo_id)
    findings = {status: dict.fromkeys(get_args(Severity), 0) for status in get_args(FindingStatus)}
    for status, severity, count in await database.read(lambda db: db.fetch(_FINDINGS, [repo_id])):
        findings[status][severity] = count
    claims = dict.fromkeys(get_args(ClaimStatus), 0)
    for status, count in await database.read(lambda db: db.fetch(_CLAIMS, [repo_id])):
        claims[status] = count
    return Summary(
        repo_id=repo_id,
        findings=findings,
        fixed_elsewhere=await database.read(partial(_fixed_elsewhere, repo_id, query)),
        finding_authors=[
            it for (it,) in await database.read(lambda db: db.fetch(_AUTHORS, [repo_id]))
        ],
        claims=claims,
    )


async def _fixed_elsewhere(
    repo_id: str, query: SummaryQuery, db: Connection
) -> dict[Severity, int]:
    snapshot = await published_snapshot(db, repo_id, query)
    rows = await FINDINGS.select(db, _WITH_A_FIX, [repo_id])
    counts = dict.fromkeys(get_args(Severity), 0)
    for row, location in await located(db, repo_id, snapshot, rows):
        counts[row.severity] += is_open(row, location)
    return counts


async def answers(database: Database, caller: Caller, query: AnswersQuery) -> Answers:
    async def show(db: Connection, repo_id: str, rows: list[ClaimRow]) -> list[Answer]:
        if not rows:
            return []
        counts = {row.answer_id: dict.fromkeys(get_args(ClaimStatus), 0) for row in rows}
        cited: dict[str, list[Recorded]] = defaultdict(list)
        for claim in await _claims_of(db, repo_id, counts):
            counts[claim.answer_id][claim.status] += 1
            cited[claim.answer_id] += (it for it in claim.recorded if it.cited.chunk_id)
        snapshot = await published_snapshot(db, repo_id, query)
        found = await locate(db, repo_id, snapshot, (it for each in cited.values() for it in each))
        return [
            Answer(
                **row._asdict() | {"created_at": rfc3339(row.created_at)},
                claims=counts[row.answer_id],
                freshness=freshness_of(found[it].freshness for it in cited[row.answer_id]),
            )
            for row in rows
        ]

    conditions = {"status = ?": query.status, _IS_FIRST: query.status or "%"}
    scan = Scan(CLAIMS, show, conditions, newest_first=True)
    page, cursor = await page_of(database, caller, query, scan)
    return Answers(answers=page, next_cursor=cursor)


async def _claims_of(db: Connection, repo_id: str, answer_ids: Iterable[str]) -> list[ClaimRow]:
    serials = (row[0] for row in await db.fetch(_SERIALS, [repo_id, [*answer_ids]]))
    return await CLAIMS.find(db, "serial_no", serials, repo_id=repo_id)
