"""Notices that a chunk has moved, so that its credit follows it and not a copy of it."""

from collections import defaultdict
from pathlib import Path

from auwai.checkout.spans import Chunk
from auwai.indexing.listing import Listing
from auwai.ledger import Ledger, chunks, credit


def record_moves(ledger: Ledger, listing: Listing, departed: list[Chunk], run: int) -> None:
    """Pair the chunks that left in an index run with those that arrived in it with their text."""
    by_content = defaultdict(list)
    for chunk in sorted(departed, key=_place):
        by_content[chunk.content_id].append(chunk)
    for content_id, left in by_content.items():
        arrived = chunks.with_content(ledger, content_id, since=run - 1)
        if len(arrived) > len(left):  # a moved file keeps its time, and a copy gets a later one
            arrived.sort(key=lambda chunk: _written_at(listing, chunk))
        for old, new in zip(left, sorted(arrived[: len(left)], key=_place), strict=False):
            credit.record_move(ledger, old, new)


def _place(chunk: Chunk) -> tuple[str, int]:
    return chunk.path, chunk.start_line


def _written_at(listing: Listing, chunk: Chunk) -> float:
    try:
        return Path(listing.location(chunk.path)).stat().st_mtime_ns
    except OSError:  # it has gone again since it was parsed
        return float("inf")
