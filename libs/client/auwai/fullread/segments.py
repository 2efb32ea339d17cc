"""Cuts a list of chunks into segments. Plan ids depend on the result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice

from auwai.checkout.spans import Chunk

Ties = Mapping[str, Mapping[str, int]]  # how strongly each file is bound to each other one

_NEIGHBOURS = 300  # the pull, in thousandths, of the next unit in the order of the folders


def cut_segments(chunks: Sequence[Chunk], budget: int, ties: Ties) -> list[list[Chunk]]:
    """A folder or a file that fits the budget is never split. A larger chunk stands alone.

    A segment starts with the first such unit that is left, and then takes whichever fits and is
    pulled hardest: by the share of its ties that lead into the segment, and by coming next.
    """
    units = list(_units(sorted(chunks, key=_order), budget)) if chunks else []
    sizes, bonds = list(map(tokens, units)), _bonds(units, ties)
    totals = [max(bond.total(), 1) for bond in bonds]
    left = dict.fromkeys(range(len(units)))
    segments = []
    while left:
        segment: list[Chunk] = []
        room, inward = budget, Counter[int]()
        chosen: int | None = next(iter(left))
        while chosen is not None:
            del left[chosen]
            segment += units[chosen]
            room -= sizes[chosen]
            inward.update(bonds[chosen])
            pull = Counter({at: 1000 * inward[at] // totals[at] for at in inward if at in left})
            pull.update(dict.fromkeys(islice(left, 1), _NEIGHBOURS))
            fitting = (at for at in pull if sizes[at] <= room and pull[at] >= _NEIGHBOURS // 3)
            chosen = max(fitting, key=lambda at: (pull[at], -at), default=None)
        segments.append(sorted(segment, key=_order))
    return segments


def tokens(chunks: Sequence[Chunk]) -> int:
    return sum(chunk.tokens for chunk in chunks)


def _order(chunk: Chunk) -> tuple[list[str], int]:
    return chunk.path.split("/"), chunk.start_line


def _bonds(units: list[list[Chunk]], ties: Ties) -> list[Counter[int]]:
    """The ties between units. Those of a file that is split go to its last part."""
    unit_of = {chunk.path: at for at, unit in enumerate(units) for chunk in unit}
    bonds = [Counter[int]() for _ in units]
    for path, at in unit_of.items():
        for other, weight in ties.get(path, {}).items():
            if unit_of.get(other, at) != at:
                bonds[at][unit_of[other]] += weight
    return bonds


def _units(ordered: list[Chunk], budget: int) -> Iterator[list[Chunk]]:
    pending = [(0, ordered)]
    while pending:
        depth, group = pending.pop()
        if tokens(group) <= budget:
            yield group
        elif group[0].path == group[-1].path:
            yield from _runs(group, budget)
        else:
            pending += [(depth + 1, child) for child in reversed(_children(group, depth))]


def _runs(file: list[Chunk], budget: int) -> list[list[Chunk]]:
    runs: list[list[Chunk]] = []
    room = -1
    for chunk in file:
        if chunk.tokens > room:
            runs.append([])
            room = budget
        runs[-1].append(chunk)
        room -= chunk.tokens
    return runs


def _children(folder: list[Chunk], depth: int) -> list[list[Chunk]]:
    return [list(child) for _, child in groupby(folder, lambda c: c.path.split("/")[depth])]
