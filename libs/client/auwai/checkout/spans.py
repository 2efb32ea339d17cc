"""Lines of a file, and the chunks that hold them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from auwai_protocol.ranges import Ranges as Ranges
from auwai_protocol.ranges import merged as merged

BYTES_PER_TOKEN = 3  # on the safe side for code, so that a segment fits its context window


class Span(NamedTuple):
    """A run of lines of one file."""

    path: str
    start_line: int
    end_line: int

    def __str__(self) -> str:
        end = f"-{self.end_line}" if self.end_line != self.start_line else ""
        return f"{self.path}:{self.start_line}{end}"

    @property
    def length(self) -> int:
        return self.end_line - self.start_line + 1

    def overlaps(self, other: "Span") -> bool:
        is_after = self.start_line > other.end_line
        return self.path == other.path and not is_after and other.start_line <= self.end_line


class Chunk(NamedTuple):
    """A chunk: the run of whole lines by which a file is stored, searched and credited."""

    chunk_id: str
    content_id: str
    path: str
    start_line: int
    end_line: int
    symbol: str | None
    tokens: int

    @property
    def span(self) -> Span:
        return Span(self.path, self.start_line, self.end_line)

    @property
    def length(self) -> int:
        return self.end_line - self.start_line + 1


def lies_in(path: str, file_or_folder: str) -> bool:
    """The root is called `.`. The ledger has the same test in SQL."""
    return file_or_folder == "." or f"{path}/".startswith(f"{file_or_folder}/")


def without(ranges: Ranges, removed: Ranges) -> Ranges:
    gone = set(numbers_in(removed))
    return ranges_of(number for number in numbers_in(ranges) if number not in gone)


def numbers_in(ranges: Iterable[tuple[int, int]]) -> Iterator[int]:
    return (number for first, last in ranges for number in range(first, last + 1))


def ranges_of(numbers: Iterable[int]) -> Ranges:
    return merged((number, number) for number in numbers)


def joined(spans: Iterable[Span]) -> list[Span]:
    """The same lines in as few spans as will hold them, in order."""
    return [
        Span(path, *lines)
        for path, group in groupby(sorted(spans), lambda span: span.path)
        for lines in merged(span[1:] for span in group)
    ]


def in_file(chunk: Chunk, ranges: Ranges) -> list[Span]:
    """Lines that count from the chunk's first, as lines of its file."""
    above = chunk.start_line - 1
    return [Span(chunk.path, above + first, above + last) for first, last in ranges]


def in_chunk(chunk: Chunk, span: Span) -> tuple[int, int]:
    """The part of the span that lies in the chunk, counted from the chunk's first line."""
    above = chunk.start_line - 1
    return max(span.start_line - above, 1), min(span.end_line - above, chunk.length)


def overlap(chunk: Chunk, span: Span) -> Span:
    """The part of the span that lies in the chunk, in lines of the file."""
    return in_file(chunk, [in_chunk(chunk, span)])[0]
