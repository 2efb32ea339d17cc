"""A scan's turn among the facts, whose rows and whose words' rows may each stand for many."""

import re
from collections.abc import Iterator
from itertools import islice

from auwai_adapters.database import Connection
from auwai_ingest.queries.scanning import LAST_CHARACTER, Looked, Position
from auwai_ingest.tables.facts import FACT_WORDS, FACTS, FactRow
from auwai_protocol.knowledge import FactsQuery

_FACTS_PER_ROW = 4  # at least, as a rule
_MOST_FACTS = 1000  # in a turn


async def look_at_facts(
    query: FactsQuery, db: Connection, after: Position, limit: int
) -> Looked[FactRow]:
    where, values = "WHERE repo_id = ?", list[object]([after.repo_id])
    if query.chunk_id:
        where += " AND chunk_id = ?"
        values.append(query.chunk_id)
    if query.kind:  # the pattern only narrows the rows
        where += " AND (kind = ? OR earlier LIKE ?)"
        values += [query.kind, f'%"{re.sub("[^a-z]", "%", query.kind)}"%']
    most = limit // _FACTS_PER_ROW + 1
    if after.prefix:
        hits = await _hits(db, after, most)
        serials = [hit.serial_no for hit in hits] or [0]
        rows = await FACTS.select(db, f"{where} AND serial_no IN ?", [*values, serials])
    else:
        clauses = f"{where} AND serial_no > ? ORDER BY serial_no LIMIT ?"
        rows = await FACTS.select(db, clauses, [*values, after.serial_no, most])
        hits = [after._replace(serial_no=row.serial_no) for row in rows]

    found = _facts_at(hits, {row.serial_no: row for row in rows})
    wanted = ((at, it) for at, it in found if at > after and query.kind in (None, it.kind))
    seen = dict(islice(wanted, _MOST_FACTS))
    if len(seen) == _MOST_FACTS:
        return Looked(seen, next(reversed(seen)))
    return Looked(seen, hits[-1] if len(hits) == most else None)


async def _hits(db: Connection, after: Position, most: int) -> list[Position]:
    """The next rows of facts that have a word with the scan's prefix."""
    onward, place = db.after(("word", "serial_no"), [after.word, after.serial_no])
    rows = await FACT_WORDS.select(
        db,
        f"WHERE repo_id = ? AND {onward} AND word < ? ORDER BY word, serial_no LIMIT ?",
        [after.repo_id, *place, after.prefix + LAST_CHARACTER, most],
    )
    hits = (Position(*after[:2], row.word, serial) for row in rows for serial in row.serials)
    return list(islice((hit for hit in hits if hit > after), most))


def _facts_at(hits: list[Position], rows: dict[int, FactRow]) -> Iterator[tuple[Position, FactRow]]:
    for repo_id, prefix, word, serial in hits:
        for fact in rows[serial].facts if serial in rows else ():
            yield Position(repo_id, prefix, word, fact.serial_no), fact
