"""Deletes old claims and reads, and the anchors that nothing rests on. Each turn is short."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from auwai_adapters.database import Connection, Database, Table
from auwai_ingest.admin.turns import pruning_turn
from auwai_ingest.merge.claims import delete_claims
from auwai_ingest.merge.state import Merge
from auwai_ingest.queries.findings import MAY_BE_OPEN
from auwai_ingest.tables.notes import (
    ANCHORS,
    CLAIMS,
    FINDINGS,
    NOTES,
    ClaimRow,
    FindingRow,
    NoteRow,
)
from auwai_ingest.tables.reads import COVERAGE, READS, coverage_key
from auwai_protocol.retention import Reading, superseded

_KEYS_PER_TURN = 500

_Citing = TypeVar("_Citing", ClaimRow, FindingRow, NoteRow)
_Deletion = Callable[[Merge, list[str]], Awaitable[int]]  # of some rows with these keys


class _Turn(NamedTuple):
    repo_id: str
    delete: _Deletion
    keys: list[str]


async def expire_claims(database: Database, repo_id: str, before: int) -> int:
    """The note that an answer became has its own sentences and citations."""

    async def delete(merge: Merge, claim_ids: list[str]) -> int:
        rows = await CLAIMS.find(merge.db, "claim_id", claim_ids, repo_id=repo_id)
        await delete_claims(merge, old := [row for row in rows if row.created_at < before])
        return len(old)

    return await _sweep(database, repo_id, CLAIMS.name, "claim_id", delete)


async def expire_reads(database: Database, repo_id: str, before: int) -> int:
    """Coverage stays as it is, and so does who has read what of each snapshot that is left."""

    async def delete(merge: Merge, chunk_ids: list[str]) -> int:
        rows = await READS.find(merge.db, "chunk_id", chunk_ids, repo_id=repo_id)
        gone = await _in_no_snapshot(merge, chunk_ids)
        readings = defaultdict(list)
        for row in rows:
            reading = Reading(row, row.read_at, bool(row.complete), row.lines)
            readings[row.chunk_id, row.principal, row.author].append(reading)
        old = {row for row in rows if row.chunk_id in gone and row.read_at < before}
        old.update(row for each in readings.values() for row in superseded(each, before))
        await READS.delete(merge.db, old)
        return len(old)

    return await _sweep(database, repo_id, READS.name, "chunk_id", delete)


async def expire_anchors(database: Database, repo_id: str, before: int, closed_before: int) -> int:
    """Ledgers then stop looking for them. One that is cited meanwhile is no longer old.

    `closed_before` is for those on which only a closed finding rests.
    """
    needed = await _anchors_of(database, repo_id, CLAIMS, "1 = 1")
    needed |= await _anchors_of(database, repo_id, FINDINGS, MAY_BE_OPEN)
    needed |= await _anchors_of(database, repo_id, NOTES, "kind <> 'finding'")
    closed = await _anchors_of(database, repo_id, FINDINGS, f"NOT {MAY_BE_OPEN}")

    async def delete(merge: Merge, anchor_ids: list[str]) -> int:
        rows = await ANCHORS.find(merge.db, "anchor_id", {*anchor_ids} - needed, repo_id=repo_id)
        old = [
            row.anchor_id
            for row in rows
            if row.cited_at < (closed_before if row.anchor_id in closed else before)
        ]
        for table in ("anchors", "placements") if old else ():
            where = "WHERE repo_id = ? AND anchor_id IN ?"
            await merge.db.execute(f"DELETE FROM {table} {where}", [repo_id, old])
        for anchor_id in old:
            merge.announce("anchors", anchor_id)
        return len(old)

    return await _sweep(database, repo_id, ANCHORS.name, "anchor_id", delete)


async def _in_no_snapshot(merge: Merge, chunk_ids: list[str]) -> set[str]:
    """Nor is the text of these in any, under another path."""

    async def held(table: str, column: str, wanted: list[str]) -> set[str]:
        sql = f"SELECT DISTINCT {column} FROM {table} WHERE repo_id = ? AND {column} IN ?"
        rows = await merge.db.fetch(sql, [merge.repo_id, wanted]) if wanted else []
        return {row[0] for row in rows}

    gone = set(chunk_ids)
    for table in ("file_chunks", "other_cuts"):
        gone -= await held(table, "chunk_id", chunk_ids)
    keys = (coverage_key(merge.repo_id, chunk_id) for chunk_id in gone)
    texts = {
        it.chunk_id: it.content_id for it in await COVERAGE.find(merge.db, "coverage_key", keys)
    }
    moved = await held("file_chunks", "content_id", [*filter(None, texts.values())])
    return {chunk_id for chunk_id in gone if texts.get(chunk_id) not in moved}


async def _anchors_of(
    database: Database, repo_id: str, table: Table[_Citing], condition: str
) -> set[str]:
    clauses = f"WHERE repo_id = ? AND serial_no > ? AND {condition} ORDER BY serial_no LIMIT ?"
    found, after = set[str](), -1
    while rows := await database.read(
        partial(table.select, clauses=clauses, values=[repo_id, after, _KEYS_PER_TURN])
    ):
        found.update(each.cited.anchor_id for row in rows for each in row.recorded)
        after = rows[-1].serial_no
    return found


async def _sweep(database: Database, repo_id: str, table: str, key: str, delete: _Deletion) -> int:
    deleted = 0
    async for keys in _keys(database, repo_id, table, key):
        deleted += await database.write(_take_turn, _Turn(repo_id, delete, keys))
    return deleted


async def _keys(database: Database, repo_id: str, table: str, key: str) -> AsyncIterator[list[str]]:
    sql = f"SELECT DISTINCT {key} FROM {table} WHERE repo_id = ? AND {key} > ? ORDER BY 1 LIMIT ?"
    keys = [""]

    async def next_keys(db: Connection) -> list[str]:
        return [row[0] for row in await db.fetch(sql, [repo_id, keys[-1], _KEYS_PER_TURN])]

    while keys := await database.read(next_keys):
        yield keys


async def _take_turn(db: Connection, turns: Sequence[_Turn]) -> list[int]:
    ((repo_id, delete, keys),) = turns
    async with pruning_turn(db, repo_id) as merge:
        return [await delete(merge, keys)]
