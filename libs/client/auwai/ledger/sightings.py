"""Lines that a session wrote itself, or that a search showed it. They never leave the ledger."""

import json
from collections.abc import Iterable

from auwai.checkout.spans import Chunk, Ranges, merged
from auwai.ledger import grounds, touches
from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai.ledger.reads import decoded


def record(ledger: Ledger, session: str, chunk: Chunk, lines: Ranges) -> None:
    ranges = json.dumps(merged(of_chunk(ledger, session, chunk) + lines))
    ledger.run("REPLACE INTO sightings VALUES (?, ?, ?)", session, chunk.chunk_id, ranges)
    touches.touch(ledger, grounds.of("session", [session]))


def of_chunk(ledger: Ledger, session: str, chunk: Chunk) -> Ranges:
    sql = "SELECT ranges FROM sightings WHERE session = ? AND chunk_id = ?"
    return decoded(ledger.column(sql, session, chunk.chunk_id))


def of_chunks(ledger: Ledger, chunk_ids: Iterable[str]) -> list[tuple[str, str, Ranges]]:
    """Each one's session, chunk id and lines."""
    sql = f"SELECT session, chunk_id, ranges FROM sightings WHERE chunk_id {IN_LIST}"
    return [(who, at, decoded([lines])) for who, at, lines in ledger.run(sql, as_list(chunk_ids))]


def of_old_text(ledger: Ledger, session: str) -> list[tuple[Chunk, Ranges]]:
    """Those in chunks that have since left the tree."""
    rows = ledger.run(
        f"SELECT ranges, {', '.join(Chunk._fields)} FROM sightings JOIN chunks USING (chunk_id)"
        " WHERE session = ? AND NOT current",
        session,
    )
    return [(Chunk(*chunk), decoded([ranges])) for ranges, *chunk in rows]
