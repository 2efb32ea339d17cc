"""How much of this checkout's snapshot has been read: by this ledger, or by the team."""

from typing import NamedTuple

from auwai.ledger import Ledger, chunks
from auwai.ledger.chunks import Chunk
from auwai_protocol.coverage import COMPLETE, FACT, READ, Mark, Tally, credit, tally

_OWN_MARKS = f"""
    SELECT chunk_id, content_id, flags | {FACT} * (chunk_id IN (SELECT chunk_id FROM known_facts))
    FROM (
        SELECT chunk_id, content_id, coalesce(MAX({READ} | {COMPLETE} * complete), 0) AS flags
        FROM chunks LEFT JOIN reads USING (chunk_id) GROUP BY chunk_id
    )
"""


class Coverage(NamedTuple):
    counts: Tally
    unread: list[Chunk]  # those that nobody has read whole


def own_marks(ledger: Ledger) -> list[Mark]:
    return list(map(Mark._make, ledger.run(_OWN_MARKS)))


def team_marks(ledger: Ledger) -> list[Mark]:
    """As they were when last pulled."""
    return ledger.select(Mark, "FROM team_marks")


def measure(ledger: Ledger, marks: list[Mark], changed: set[str] | None = None) -> Coverage:
    """Of the whole snapshot, or of the chunks with the ids in `changed`."""
    snapshot = chunks.current(ledger)
    flags = credit({chunk.chunk_id: chunk.content_id for chunk in snapshot}, marks)
    if changed is not None:
        # New code has seldom had its facts built, and that is no fault of its reader.
        snapshot = [chunk for chunk in snapshot if chunk.chunk_id in changed]
        flags = {chunk.chunk_id: flags[chunk.chunk_id] | FACT for chunk in snapshot}
        if not snapshot:
            return Coverage(Tally(0, 0, 0, 0, 1.0), [])
    unread = [chunk for chunk in snapshot if not flags[chunk.chunk_id] & COMPLETE]
    return Coverage(tally(flags.values()), unread)
