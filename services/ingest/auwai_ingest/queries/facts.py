"""`GET /v1/facts`. An extracted fact goes with its chunk, and an agent's follows its lines."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.fact_scan import look_at_facts
from auwai_ingest.queries.freshness import Location, locate
from auwai_ingest.queries.scanning import Scan, Search, page_of
from auwai_ingest.queries.snapshots import default_snapshot, lay_out, published_snapshot
from auwai_ingest.tables.facts import FACT_WORDS, FACTS, FactRow
from auwai_ingest.tables.notes import NOTES
from auwai_protocol.errors import ApiError
from auwai_protocol.freshness import HOLDING
from auwai_protocol.knowledge import Fact, Facts, FactsQuery
from auwai_protocol.routes import Caller
from auwai_protocol.terms import rfc3339
from auwai_protocol.words import Query

_MOST_SHARED_ROWS = 5000
_SERIALS_IN_ROW = "1 + COALESCE(LENGTH(earlier) - LENGTH(REPLACE(earlier, ',', '')) + 1, 0)"


class _Placed(NamedTuple):
    """Where the facts of a stored row are in a snapshot."""

    row: FactRow
    chunk_start: int
    is_stale: bool
    location: Location | None  # of an agent's fact


async def facts(database: Database, caller: Caller, query: FactsQuery) -> Facts:
    def is_wanted(at: _Placed) -> bool:
        return query.include_stale or not at.is_stale

    is_plain = not (query.query or query.kind or query.cursor or query.branch)
    if query.repo_id and query.chunk_id and is_plain:
        held = await database.read_together(_rows_of_chunks, query)
        # Shown only now, since the connection does nothing else until a read returns.
        whole = [_fact(row, at) for at in held or () if is_wanted(at) for row in at.row.facts]
        if held is not None and len(whole) <= query.limit:
            return Facts(facts=whole)

    async def show(db: Connection, repo_id: str, rows: list[FactRow]) -> list[Fact | None]:
        snapshot = await published_snapshot(db, repo_id, query)
        if query.snapshot and not snapshot and await default_snapshot(db, repo_id):
            if query.repo_id:
                raise ApiError("not_found", "snapshot: it has not been published")
            return [None] * len(rows)  # it may be another repository's
        placed = await _placed(db, repo_id, snapshot, rows)
        return [_fact(at.row, at) if is_wanted(at) else None for at in placed]

    search = Search(Query.parse(query.query), FACT_WORDS, _SERIALS_IN_ROW)
    look = partial(look_at_facts, query)
    scan = Scan(FACTS, show, {"chunk_id = ?": query.chunk_id}, search, look=look)
    page, cursor = await page_of(database, caller, query, scan)
    return Facts(facts=page, next_cursor=cursor)


async def _rows_of_chunks(
    db: Connection, queries: Sequence[FactsQuery]
) -> list[list[_Placed] | None]:
    """Agents ask this after each read, so those who wait share three statements.

    None leaves a query to the scan: there are too many rows, or it names an unknown snapshot.
    """
    answers: list[list[_Placed] | None] = [None] * len(queries)
    groups = defaultdict(list)
    for place, query in enumerate(queries):
        groups[query.repo_id or "", query.snapshot].append((place, query))
    for (repo_id, wanted), group in groups.items():
        snapshot = await published_snapshot(db, repo_id, group[0][1])
        clauses = f"WHERE repo_id = ? AND chunk_id IN ? LIMIT {_MOST_SHARED_ROWS}"
        rows = await FACTS.select(db, clauses, [repo_id, [*{it.chunk_id for _, it in group}]])
        if len(rows) == _MOST_SHARED_ROWS or (wanted and not snapshot):
            continue
        held: dict[str | None, list[_Placed]] = defaultdict(list)
        for at in await _placed(db, repo_id, snapshot, sorted(rows)):
            held[at.row.chunk_id].append(at)
        for place, query in group:
            answers[place] = held[query.chunk_id]
    return answers


async def _placed(
    db: Connection, repo_id: str, snapshot: str | None, rows: list[FactRow]
) -> list[_Placed]:
    layout = await lay_out(db, repo_id, snapshot, (row.chunk_id for row in rows))
    of_agents = (row.note_id for row in rows if row.owner)
    notes = await NOTES.find(db, "note_id", of_agents, repo_id=repo_id)
    cited = {note.note_id: each for note in notes for each in note.recorded[:1]}
    locations = await locate(db, repo_id, snapshot, cited.values())

    def place(row: FactRow) -> _Placed:
        found = locations[cited[row.note_id]] if row.owner and row.note_id in cited else None
        is_stale = found.stale if found else layout.is_stale(row.chunk_id)
        return _Placed(row, layout.start_of(row.chunk_id, row.chunk_start), is_stale, found)

    return list(map(place, rows))


def _fact(row: FactRow, at: _Placed) -> Fact:
    fact = Fact(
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
        start_line=at.chunk_start + row.start_line - 1,
        end_line=at.chunk_start + row.end_line - 1,
        stale=at.is_stale,
        first_seen=rfc3339(row.first_seen),
        last_seen=rfc3339(row.last_seen),
    )
    if at.location:
        fact.freshness = at.location.freshness
        if fact.freshness in HOLDING:
            fact.path, fact.start_line, fact.end_line = at.location[1:4]
    return fact
