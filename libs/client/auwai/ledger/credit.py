"""What is known about each chunk, here or in the team, and which chunk holds it after a move.

The rule is `auwai_protocol.coverage.successors`. Evidence, recaps, readers and coverage all ask it.
"""

from auwai.checkout.spans import Chunk
from auwai.ledger import chunks, former_chunks
from auwai.ledger.connection import Ledger
from auwai_protocol.coverage import COMPLETE, FACT, READ, Credit, successors

# The indexer gives every chunk a fact.
_OWN = f"""
    SELECT chunk_id, content_id, MAX({READ | FACT} | {COMPLETE} * complete), moved_to
    FROM chunks CROSS JOIN reads USING (chunk_id) WHERE {{}} GROUP BY chunk_id
"""
_TEAM = """
    SELECT chunk_id, marks.content_id, flags, moved_to
    FROM team_marks marks LEFT JOIN chunks USING (chunk_id) WHERE {}
"""


def every(ledger: Ledger, *, of_team: bool = False) -> list[Credit]:
    """The team's credit is as it was when last pulled."""
    known = list(map(Credit._make, ledger.run((_TEAM if of_team else _OWN).format(1))))
    return known + _of_former_cuts(ledger, known) if of_team else known


def _of_former_cuts(ledger: Ledger, known: list[Credit]) -> list[Credit]:
    """The service carries these over too, but only once someone has published the files."""
    from auwai_protocol.recuts import overlaps  # which no local command needs

    flags = {each.chunk_id: each.flags for each in known}
    return [
        Credit(each.chunk_id, each.content_id, gain)
        for path, former in former_chunks.by_path(ledger).items()
        if any(chunk.chunk_id in flags for chunk in former)
        for each in overlaps(chunks.of_files(ledger, [path]), former)
        if (gain := each.carried(flags))
    ]


def sources(ledger: Ledger, chunk: Chunk, *, of_team: bool = False) -> list[str]:
    """The ids of the chunks whose reads count for this one: its own, and those it took over."""
    table = "team_marks marks LEFT JOIN chunks" if of_team else "chunks marks CROSS JOIN reads"
    has_left = (
        f"SELECT 1 FROM {table} USING (chunk_id) WHERE marks.content_id = ? AND current IS NOT 1"
    )
    if not ledger.column(f"{has_left} LIMIT 1", chunk.content_id):
        return [chunk.chunk_id]
    moves = successors(_twins(ledger, chunk), _of_content(ledger, chunk, of_team))
    return [chunk.chunk_id, *(old for old, new in moves.items() if new == chunk.chunk_id)]


def holder(ledger: Ledger, chunk: Chunk) -> Chunk | None:
    """The chunk where it is now, or the one that has taken over from it, read or not."""
    if present := chunks.by_id(ledger, [chunk.chunk_id]):
        return present[chunk.chunk_id]
    (moved_to,) = ledger.column("SELECT moved_to FROM chunks WHERE chunk_id = ?", chunk.chunk_id)
    own = Credit(chunk.chunk_id, chunk.content_id, 0, moved_to)
    moves = successors(_twins(ledger, chunk), [own, *_of_content(ledger, chunk, of_team=False)])
    return chunks.last_known(ledger, moves[chunk.chunk_id]) if chunk.chunk_id in moves else None


def record_move(ledger: Ledger, old: Chunk, new: Chunk) -> None:
    """What had moved to `old` moves on with it."""
    sql = "UPDATE chunks SET moved_to = ?1 WHERE content_id = ?2 AND ?3 IN (chunk_id, moved_to)"
    ledger.run(sql, new.chunk_id, old.content_id, old.chunk_id)


def _twins(ledger: Ledger, chunk: Chunk) -> dict[str, str]:
    same_text = chunks.with_content(ledger, chunk.content_id)
    return {twin.chunk_id: twin.content_id for twin in same_text}


def _of_content(ledger: Ledger, chunk: Chunk, of_team: bool) -> list[Credit]:
    sql = _TEAM.format("marks.content_id = ?") if of_team else _OWN.format("content_id = ?")
    return list(map(Credit._make, ledger.run(sql, chunk.content_id)))
