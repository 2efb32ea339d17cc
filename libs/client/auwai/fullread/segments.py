"""Cuts a list of chunks into segments. Plan ids depend on the result."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from auwai.ledger.chunks import Chunk


def cut_segments(chunks: Sequence[Chunk], budget: int) -> list[list[Chunk]]:
    """A folder or a file that fits the budget is never split. A larger chunk stands alone."""
    ordered = sorted(chunks, key=lambda chunk: (chunk.path.split("/"), chunk.start_line))
    segments: list[list[Chunk]] = []
    room = -1
    for unit in _units(ordered, budget) if ordered else ():
        if tokens(unit) > room:
            segments.append([])
            room = budget
        segments[-1] += unit
        room -= tokens(unit)
    return segments


def tokens(chunks: Sequence[Chunk]) -> int:
    return sum(chunk.tokens for chunk in chunks)


def _units(ordered: list[Chunk], budget: int) -> Iterator[list[Chunk]]:
    pending = [(0, ordered)]
    while pending:
        depth, group = pending.pop()
        if tokens(group) <= budget:
            yield group
        elif group[0].path == group[-1].path:
            yield from ([chunk] for chunk in group)
        else:
            pending += [(depth + 1, child) for child in reversed(_children(group, depth))]


def _children(folder: list[Chunk], depth: int) -> list[list[Chunk]]:
    return [list(child) for _, child in groupby(folder, lambda c: c.path.split("/")[depth])]
