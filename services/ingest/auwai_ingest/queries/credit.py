"""The credit of some chunks of a snapshot, as a weighing of all its chunks would give it.

Credit passes only between chunks with one text. So it is enough to look at those.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from auwai_adapters.database import Connection
from auwai_adapters.database.table import VALUES_PER_STATEMENT
from auwai_ingest.queries.snapshots import Place, places_in
from auwai_ingest.tables.reads import COVERAGE, coverage_key
from auwai_ingest.tables.trees import FileChunkRow
from auwai_protocol.coverage import Credit, chunk_flags, successors
from auwai_protocol.slices import slices

# Only columns that the index holds, or SQLite scans the repository instead.
_TWINS = "SELECT chunk_id, content_id FROM file_chunks WHERE repo_id = ? AND content_id IN ?"

_Credits = dict[str, Credit]  # by chunk id


class Credited(NamedTuple):
    """Each chunk's flags, and for each that has left, the one that has taken over its credit."""

    flags: dict[str, int]
    moves: dict[str, str]


async def credit_in(
    db: Connection, repo_id: str, snapshot: str, chunks: Iterable[FileChunkRow]
) -> Credited:
    contents = {row.chunk_id: row.content_id for row in chunks}
    credits = await _of_texts(db, repo_id, contents.values())
    others = credits.keys() - contents.keys()
    departed = others - (await places_in(db, repo_id, snapshot, others)).keys()
    contested = {credits[chunk_id].content_id for chunk_id in departed}
    twins = await _twins(db, repo_id, snapshot, contested)
    # Copies in other files compete for the credit of a chunk that has left.
    field = {it: text for it, (_, text) in sorted(twins.items(), key=lambda item: item[1])}
    field |= contents
    # An event need not give a content id, and then its chunk is found by its own id alone.
    credits |= await _of_chunks(db, repo_id, field.keys() - credits.keys())
    bearing = [it for it in credits.values() if it.chunk_id in field or it.chunk_id in departed]
    return Credited(chunk_flags(field, bearing), successors(field, bearing))


async def rivals_for(
    db: Connection,
    repo_id: str,
    snapshot: str,
    touched: Mapping[str, str | None],
    moved: Collection[str],
) -> list[Place]:
    """The chunks to which other credit may pass, now that some have new flags, or have `moved`.

    `touched` has the content ids of both sorts, by chunk id. One that has moved has come or gone.
    """
    own = await _of_chunks(db, repo_id, touched)
    texts = *touched.values(), *(it.content_id for it in own.values())
    credits = await _of_texts(db, repo_id, texts)
    present = await places_in(db, repo_id, snapshot, credits)
    contested = {it.content_id for key, it in credits.items() if key in moved or key not in present}
    return [place for place, _ in (await _twins(db, repo_id, snapshot, contested)).values()]


async def _of_texts(db: Connection, repo_id: str, content_ids: Iterable[str | None]) -> _Credits:
    rows = await COVERAGE.find(db, "content_id", filter(None, content_ids), repo_id=repo_id)
    return {row.chunk_id: Credit(row.chunk_id, row.content_id, row.flags) for row in rows}


async def _of_chunks(db: Connection, repo_id: str, chunk_ids: Iterable[str]) -> _Credits:
    rows = await COVERAGE.find(db, "coverage_key", (coverage_key(repo_id, it) for it in chunk_ids))
    return {row.chunk_id: Credit(row.chunk_id, row.content_id, row.flags) for row in rows}


async def _twins(
    db: Connection, repo_id: str, snapshot: str, content_ids: Iterable[str | None]
) -> dict[str, tuple[Place, str]]:
    """The snapshot's chunks with these texts, each with its place and its content id."""
    texts: dict[str, str] = {}
    for some in slices(sorted(filter(None, content_ids)), VALUES_PER_STATEMENT):
        texts |= {row[0]: row[1] for row in await db.fetch(_TWINS, [repo_id, some])}
    places = await places_in(db, repo_id, snapshot, texts)
    return {chunk_id: (place, texts[chunk_id]) for chunk_id, place in places.items()}
