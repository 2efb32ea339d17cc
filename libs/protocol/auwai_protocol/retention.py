"""Which old reads can be forgotten without a change to who has read what."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from auwai_protocol.ranges import Ranges, merged

Row = TypeVar("Row")


class Reading(NamedTuple, Generic[Row]):
    """One session's read of a chunk, and the row that stores it."""

    row: Row
    read_at: int
    complete: bool
    lines: Ranges | None  # None for all


def superseded(readings: Iterable[Reading[Row]], before: int) -> Iterator[Row]:
    """Of one author's reads of one chunk, the old ones that add nothing to those after them."""
    had: Ranges | None = []
    was_complete = False
    newest_first = sorted(readings, key=lambda it: -it.read_at)
    for later, (row, read_at, complete, lines) in enumerate(newest_first):
        together = None if had is None or lines is None else merged(had + lines)
        if later and read_at < before and together == had and (was_complete or not complete):
            yield row
        had, was_complete = together, was_complete or complete
