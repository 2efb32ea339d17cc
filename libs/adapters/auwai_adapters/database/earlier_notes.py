"""The steps of the migration `notes` that bring forward what release 1.0 stored.

Each may be run again, as MySQL does after an interruption.
"""

import json
from collections.abc import AsyncIterator, Sequence
from typing import Any

from auwai_adapters.database.connection import Connection, Row
from auwai_protocol import ids, limits
from auwai_protocol.words import index_words

_ROWS_PER_PAGE = 200
_ANCHOR = ("path", "start_line", "end_line", "chunk_id", "chunk_start")
_HASHES = ("content_id", "lines_hash")  # which a fact lacks
_COPIED = ("repo_id", "serial_no", "text", "snapshot", "author", "principal")
_NOTE = (*_COPIED, "note_id", "kind", "created_at", "citations", "version", "state")
_NOTE_KEY = ("repo_id", "note_id")

_Fields = dict[str, Any]  # a row by column, since the records of ingest follow the latest schema


async def mark_summaries(connection: Connection) -> None:
    """The result of a full read's job names its summary. Pullers are told of the new kind."""
    async for jobs in pages(connection, "jobs", ("repo_id", "result"), "kind = 'fullread'"):
        for job in jobs:
            result = json.loads(job["result"])
            named = result.get("finding_id") if isinstance(result, dict) else None
            if isinstance(named, str):
                await _change_finding(
                    connection, job["repo_id"], named, "kind = 'finding'", "kind = 'summary'"
                )


async def lower_status_versions(connection: Connection) -> None:
    """Release 1.0 took any version, and one past the largest makes every pull fail."""
    absurd = f"status_version > {limits.COUNT // 1000}"
    async for rows in pages(connection, "findings", ("repo_id", "finding_id"), absurd):
        for row in rows:
            lowered = f"status_version = {limits.VERSION_LEAP}"
            await _change_finding(connection, row["repo_id"], row["finding_id"], absurd, lowered)


async def _change_finding(
    connection: Connection, repo_id: str, finding_id: str, condition: str, change: str
) -> None:
    where, key = f"WHERE repo_id = ? AND finding_id = ? AND {condition}", [repo_id, finding_id]
    if not await connection.fetch(f"SELECT 1 FROM findings {where}", key):
        return
    await connection.execute(
        "UPDATE repos SET last_serial = last_serial + 1 WHERE repo_id = ?", [repo_id]
    )
    await connection.execute(
        "UPDATE change_feed SET serial_no = (SELECT last_serial FROM repos WHERE repo_id = ?)"
        " WHERE repo_id = ? AND kind = 'findings' AND subject = ?",
        [repo_id, *key],
    )
    await connection.execute(f"UPDATE findings SET {change} {where}", key)


async def derive_notes(connection: Connection) -> None:
    """Give each finding, and each fact of an agent, its row among the notes."""
    of_findings = ("finding_id", "kind", "created_at", *_COPIED, *_ANCHOR, *_HASHES)
    async for rows in pages(connection, "findings", of_findings):
        notes = [_note(it, it["finding_id"], it["kind"], it["created_at"]) for it in rows]
        await connection.insert("notes", _NOTE, notes, _NOTE_KEY, replace=[])

    of_facts = ("fact_key", "first_seen", *_COPIED, *_ANCHOR)
    async for rows in pages(connection, "facts", of_facts, "source = 'agent'"):
        notes = [_note(it, _fact_note_id(it), "fact", it["first_seen"]) for it in rows]
        await connection.insert("notes", _NOTE, notes, _NOTE_KEY, replace=[])


def _fact_note_id(fact: _Fields) -> str:
    return ids.fact_note_id(fact["chunk_id"], fact["fact_key"], fact["author"])


def _note(source: _Fields, note_id: str, kind: str, created_at: int) -> Row:
    citations = json.dumps([{name: source.get(name) for name in (*_ANCHOR, *_HASHES)}])
    return *(source[name] for name in _COPIED), note_id, kind, created_at, citations, 0, "live"


async def index_notes(connection: Connection) -> None:
    columns = ("repo_id", "word", "serial_no")
    async for notes in pages(connection, "notes", ("repo_id", "text", "serial_no")):
        words = [
            (it["repo_id"], word, it["serial_no"])
            for it in notes
            for word in index_words(it["text"])
        ]
        await connection.insert("note_words", columns, sorted(words), columns, replace=[])


async def pages(
    connection: Connection, table: str, columns: Sequence[str], condition: str = "1 = 1"
) -> AsyncIterator[list[_Fields]]:
    for (repo_id,) in await connection.fetch("SELECT repo_id FROM repos"):
        after = 0
        while rows := await connection.fetch(
            f"SELECT serial_no, {', '.join(columns)} FROM {table}"
            f" WHERE repo_id = ? AND serial_no > ? AND {condition}"
            f" ORDER BY serial_no LIMIT {_ROWS_PER_PAGE}",
            [repo_id, after],
        ):
            after = rows[-1][0]
            yield [dict(zip(columns, row[1:], strict=True)) for row in rows]
