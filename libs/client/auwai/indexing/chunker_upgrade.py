"""When a new chunker version cuts a file anew, reads, sightings and leases follow their lines.

Notes and claims need no help here: their anchors find the lines in whichever chunk has them.
"""

import json
from collections.abc import Iterable

from auwai.checkout.spans import Chunk, Ranges, Span, in_chunk, in_file
from auwai.ledger import Ledger, chunks, former_chunks, leases, reads, sightings


def carry_over(ledger: Ledger, earlier: Iterable[Chunk], run: int) -> None:
    """`earlier` are chunks of another cut, at the lines that they have in today's text.

    Only a chunk that arrived in this index run can lack what is known of them.
    """
    placed = {chunk.chunk_id: chunk for chunk in earlier}
    if not placed:
        return
    arrived = {
        chunk.chunk_id
        for path in {old.path for old in placed.values()}
        for chunk in chunks.arrived_in(ledger, path, run - 1)
    }

    def pieces(old_id: str, ranges: Ranges) -> list[tuple[Chunk, Ranges]]:
        spans: Iterable[Span] = in_file(placed[old_id], ranges)
        held = ((chunk, span) for span in spans for chunk in chunks.overlapping(ledger, span))
        return [(it, [in_chunk(it, span)]) for it, span in held if it.chunk_id in arrived]

    for reader, old, ranges, confirmed in reads.of_chunks(ledger, placed):
        for chunk, lines in pieces(old.chunk_id, ranges):
            reads.record(ledger, reader, chunk, lines)
        for chunk, lines in pieces(old.chunk_id, confirmed):
            reads.record(ledger, reader, chunk, lines, is_confirmed=True)
    for session, old_id, ranges in sightings.of_chunks(ledger, placed):
        for chunk, lines in pieces(old_id, ranges):
            sightings.record(ledger, session, chunk, lines)


def carry_leases(ledger: Ledger) -> None:
    """A worker goes on where it was, or at its first chunk that is cut anew if that is sooner."""
    for lease in leases.unfinished(ledger):
        before = json.loads(lease.chunk_ids)
        if (now := former_chunks.as_cut_now(ledger, before)) and now != before:
            present, lines = chunks.by_id(ledger, before), 0
            for old, new in zip(before, now, strict=False):
                if old != new:
                    break
                lines += present[old].length
            delivered = min(lines, lease.delivered_lines)
            leases.save(
                ledger, lease._replace(chunk_ids=json.dumps(now), delivered_lines=delivered)
            )
