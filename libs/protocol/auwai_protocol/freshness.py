"""What has become of the lines that a note rests on, by rules that ledgers and the service share.

Only a ledger has the source, so it looks for the lines, and tells the service with a `Placement`.
That speaks of versions of files, and so serves every snapshot that has them.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from auwai_protocol import ids
from auwai_protocol.recuts import Placed
from auwai_protocol.terms import Freshness, ServiceFreshness

HOLDING = ("fresh", "moved")  # the lines are the same
PRESENT = (*HOLDING, "changed")  # they have a place
LOST = ("gone", "not_on_branch")


def in_words(freshness: str) -> str:
    return "not on this branch" if freshness == "not_on_branch" else freshness


class Cited(NamedTuple):
    """Lines that a note rests on: an anchor, and for a summary what its chunks held.

    The lines count from the first line of their chunk, and may run on past its last.
    """

    chunk_id: str | None
    content_id: str | None
    path: str
    start_line: int
    end_line: int
    chunk_start: int
    lines_hash: str | None
    contents: tuple[tuple[str, int], ...] = ()  # each one's content id, and number of lines

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "Cited":
        """Another client may have sent a chunk or a path alone."""
        first = fields.get("start_line") or 1
        return cls(
            *(fields.get("chunk_id"), fields.get("content_id"), fields.get("path") or ""),
            *(first, max(fields.get("end_line") or 1, first), fields.get("chunk_start") or 1),
            *(fields.get("lines_hash"), tuple(map(tuple, fields.get("contents", ())))),
        )

    @classmethod
    def of_finding(cls, fields: Mapping[str, Any]) -> "Cited | None":
        return cls.of(fields) if fields["path"] or fields["chunk_id"] else None

    @property
    def anchor_id(self) -> str:
        return ids.anchor_id(self.chunk_id, *self[2:7])

    def lines_from(self, chunk_start: int) -> tuple[int, int]:
        """In the file, if its chunk starts there."""
        return chunk_start + self.start_line - 1, chunk_start + self.end_line - 1


class Placement(NamedTuple):
    """Where a ledger found an anchor's lines, and the versions of files that this holds for."""

    anchor_id: str
    home: str  # the id of the file at the anchor's path, or empty if there is none
    file_id: str  # of the file that has the lines now, or empty if none has
    freshness: Freshness
    path: str
    start_line: int
    end_line: int
    had_text: bool  # the ledger knew the old lines, and not only their hash

    @property
    def is_elsewhere(self) -> bool:
        return self.file_id not in ("", self.home)

    @property
    def key(self) -> str:
        """Two placements with one key answer the same question, so only one can stand."""
        return ids.digest(self.anchor_id, self.home, self.file_id * self.is_elsewhere)

    @property
    def verdict(self) -> tuple[Freshness, str, int, int]:
        return self.freshness, self.path, self.start_line, self.end_line


def best_placement(fitting: Iterable[Placement]) -> Placement | None:
    """Of those that fit one snapshot. That the lines were found outweighs that they were not."""
    states = *PRESENT, *LOST
    return min(
        fitting, key=lambda it: (states.index(it.freshness), not it.had_text, it.path), default=None
    )


def freshness_of(citations: Iterable[ServiceFreshness]) -> ServiceFreshness:
    """That of a whole note. It has gone only once all its lines have."""
    states = set(citations)
    known = states - {"unjudged"}
    if known <= {*HOLDING}:
        return "unjudged" if known != states else "moved" if "moved" in states else "fresh"
    if not known <= {*LOST}:
        return "changed"
    return "unjudged" if known != states else "gone" if "gone" in states else "not_on_branch"


class Summarised(NamedTuple):
    """The lines of one file that a summary rests on, and how many of them are still the same."""

    freshness: Freshness
    start_line: int
    end_line: int
    same_lines: int
    lines: int


def summarised(cited: Cited, path: str, held: Sequence[Placed]) -> Summarised:
    """A summary's file is judged by its chunks. Code that was added among them is a change too."""
    then = dict(cited.contents)
    same = [chunk for chunk in held if chunk.content_id in then]
    lines = sum(size for _, size in cited.contents)
    kept = sum(chunk.end_line - chunk.start_line + 1 for chunk in same)
    if same and kept == lines == same[-1].end_line - same[0].start_line + 1:
        freshness: Freshness = "fresh" if path == cited.path else "moved"
        return Summarised(freshness, same[0].start_line, same[-1].end_line, kept, lines)
    first, last = cited.lines_from(cited.chunk_start)
    end = held[-1].end_line if held else 1
    return Summarised("changed", min(first, end), min(last, end), min(kept, lines - 1), lines)


def heir_among(twins: Iterable[tuple[str, int]]) -> str | None:
    """The file with most of a lost file's text, given the path and length of each such chunk."""
    sizes: dict[str, int] = {}
    for path, length in twins:
        sizes[path] = sizes.get(path, 0) + length
    return min(sizes, key=lambda path: (-sizes[path], path), default=None)
