"""How credit passes between two cuts of one text, which two chunker versions have made."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from auwai_protocol.coverage import COMPLETE, FACT, READ


class Placed(Protocol):
    """A chunk with its lines."""

    @property
    def chunk_id(self) -> str: ...
    @property
    def content_id(self) -> str: ...
    @property
    def start_line(self) -> int: ...
    @property
    def end_line(self) -> int: ...


class Overlap(NamedTuple):
    """A chunk, and the chunks of the other cut that hold its lines between them."""

    chunk_id: str
    content_id: str
    sources: dict[str, bool]  # by id, whether all of that chunk lies inside this one

    def carried(self, flags: Mapping[str, int]) -> int:
        """A read of part of a chunk counts only where it cannot have been of other lines."""
        known = [(flags.get(source, 0), is_inside) for source, is_inside in self.sources.items()]
        return (
            READ * any(it & COMPLETE or (it & READ and is_inside) for it, is_inside in known)
            | COMPLETE * all(it & COMPLETE for it, _ in known)
            | FACT * any(it & FACT for it, _ in known)
        )


def overlaps(cut: Sequence[Placed], other: Sequence[Placed]) -> Iterator[Overlap]:
    """For each chunk of `cut` that `other` lacks. Both hold the same lines, in order."""
    starts, ends = [it.start_line for it in other], [it.end_line for it in other]
    shared = {it.chunk_id for it in other}
    for chunk in cut:
        first, last = chunk.start_line, chunk.end_line
        if chunk.chunk_id not in shared:
            held = other[bisect_left(ends, first) : bisect_right(starts, last)]
            sources = {it.chunk_id: first <= it.start_line and it.end_line <= last for it in held}
            yield Overlap(chunk.chunk_id, chunk.content_id, sources)


def last_line(cut: Sequence[Placed]) -> int | None:
    """None unless the chunks hold each line up to that one once, in order."""
    line = 0
    for chunk in cut:
        if chunk.start_line != line + 1:
            return None
        line = chunk.end_line
    return line
