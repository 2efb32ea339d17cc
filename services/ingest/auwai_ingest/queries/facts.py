"""`GET /v1/facts`. An extracted fact goes with its chunk, and an agent's follows its lines."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import islice

from auwai_adapters.database import Connection, Database
from auwai_ingest.queries.fact_scan import look_at_facts
from auwai_ingest.queries.freshness import locate
from auwai_ingest.queries.scanning import Scan, Search, page_of
from auwai_ingest.queries.snapshots import default_snapshot, lay_out, published_snapshot
from auwai_ingest.tables import FACT_WORDS, FACTS, NOTES, FactRow, unpacked
from auwai_protocol.errors import ApiError
from auwai_protocol.freshness import HOLDING
from auwai_protocol.knowledge import Fact, Facts, FactsQuery
from auwai_protocol.routes import Caller
from auwai_protocol.terms import rfc3339
from auwai_protocol.words import Query

_MOST_SHARED_ROWS = 5000
_SERIALS_IN_ROW = "1 + COALESCE(LENGTH(earlier) - LENGTH(REPLACE(earlier, ',', '')) + 1, 0)"


async def facts(database: Database, caller: Caller, query: FactsQuery) -> Facts:
    is_plain = not (query.query or query.kind or query.cursor or query.branch)
    if query.repo_id and query.chunk_id and is_plain:
        whole = await database.read_together(_facts_of_chunks, query)
        if whole is not None:
            return whole

    async def show(db: Connection, repo_id: str, rows: list[FactRow]) -> list[Fact | None]:
        snapshot = await published_snapshot(db, repo_id, query)
        if query.snapshot and not snapshot and await default_snapshot(db, repo_id):
            if query.repo_id:
                raise ApiError("not_found", "snapshot: it has not been published")
            return [None] * len(rows)  # it may be another repository's
        shown = await _placed(db, repo_id, snapshot, rows)
        return [fact if query.include_stale or not fact.stale else None for fact in shown]

    search = Search(Query.parse(query.query), FACT_WORDS, _SERIALS_IN_ROW)
    look = partial(look_at_facts, query)
    scan = Scan(FACTS, show, {"chunk_id = ?": query.chunk_id}, search, look=look)
    page, cursor = await page_of(database, caller, query, scan)
    return Facts(facts=page, next_cursor=cursor)


async def _facts_of_chunks(db: Connection, queries: Sequence[FactsQuery]) -> list[Facts | None]:
    """Agents ask this after each read, so those who wait share three statements.

    None leaves a query to the scan: it needs more than a page, or names an unknown snapshot.
    """
    answers: list[Facts | None] = [None] * len(queries)
    groups = defaultdict(list)
    for place, query in enumerate(queries):
        groups[query.repo_id or "", query.snapshot].append((place, query))
    for (repo_id, wanted), group in groups.items():
        snapshot = await published_snapshot(db, repo_id, group[0][1])
        clauses = f"WHERE repo_id = ? AND chunk_id IN ? LIMIT {_MOST_SHARED_ROWS}"
        rows = await FACTS.select(db, clauses, [repo_id, [*{it.chunk_id for _, it in group}]])
        rows = list(islice(unpacked(sorted(rows)), _MOST_SHARED_ROWS))
        if len(rows) == _MOST_SHARED_ROWS or (wanted and not snapshot):
            continue
        held: dict[str | None, list[Fact]] = defaultdict(list)
        for fact in await _placed(db, repo_id, snapshot, rows):
            held[fact.chunk_id].append(fact)
        for place, query in group:
            shown = [it for it in held[query.chunk_id] if query.include_stale or not it.stale]
            if len(shown) <= query.limit:
                answers[place] = Facts(facts=shown)
    return answers


async def _placed(
    db: Connection, repo_id: str, snapshot: str | None, rows: list[FactRow]
) -> list[Fact]:
    layout = await lay_out(db, repo_id, snapshot, (row.chunk_id for row in rows))
    shown = [
        _fact(row, layout.start_of(row.chunk_id, row.chunk_start), layout.is_stale(row.chunk_id))
        for row in rows
    ]
    of_agents = [(row.note_id, it) for row, it in zip(rows, shown, strict=True) if row.owner]
    if of_agents:
        notes = await NOTES.find(db, "note_id", (key for key, _ in of_agents), repo_id=repo_id)
        cited = {note.note_id: each for note in notes for each in note.recorded[:1]}
        locations = await locate(db, repo_id, snapshot, cited.values())
        for fact, at in ((it, locations[cited[key]]) for key, it in of_agents if key in cited):
            fact.freshness, fact.stale = at.freshness, at.stale
            if at.freshness in HOLDING:
                fact.path, fact.start_line, fact.end_line = at.path, at.start_line, at.end_line
    return shown


def _fact(row: FactRow, chunk_start: int, is_stale: bool) -> Fact:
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
        start_line=chunk_start + row.start_line - 1,
        end_line=chunk_start + row.end_line - 1,
        stale=is_stale,
        first_seen=rfc3339(row.first_seen),
        last_seen=rfc3339(row.last_seen),
    )
