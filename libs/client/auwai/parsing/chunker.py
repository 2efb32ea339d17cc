"""Cuts a file into chunks. Any change to where it cuts must raise `CHUNKER_VERSION`.

No cut depends on a running size, or one new line would move every cut below it. Some definitions
always start a chunk, chosen by a hash of their name. A piece that is still too large is cut at its
best-ranked boundary, where ranks come from structure and hashes, until all pieces fit.
"""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from auwai.checkout.spans import BYTES_PER_TOKEN, Chunk
from auwai.parsing.outline import CONTAINERS, Definition, Outline
from auwai_protocol import ids

LARGEST = 1500 * BYTES_PER_TOKEN
SMALLEST = 200 * BYTES_PER_TOKEN

# One definition in this many starts a chunk. Methods run shorter than functions.
_TOP_LEVEL_ODDS = 3
_MEMBER_ODDS = 5

# Definitions of other kinds are so short that a chunk for every few would be too small.
_CUT_KINDS = CONTAINERS | {"function", "method", "test", "resource"}


def chunk_file(path: str, lines: Sequence[str], outline: Outline) -> list[tuple[Chunk, str]]:
    """Each chunk with its text. Every line is in exactly one."""
    cuts = _Cuts(lines)
    _cut_at_definitions(cuts, lines, [d for d in outline.definitions if d.kind in _CUT_KINDS])
    _cut_what_is_left(cuts, lines, outline.boundaries)

    chunks = []
    repeats: dict[str, int] = {}
    for (first, stop), symbol in zip(
        pairwise(cuts.rows), _symbols(cuts.rows, outline), strict=True
    ):
        text = "\n".join(lines[first:stop]) + "\n"
        repeats[text] = repeat = repeats.get(text, -1) + 1
        tokens = -(-cuts.size(first, stop) // BYTES_PER_TOKEN)
        identity = ids.chunk_id(path, text, repeat), ids.content_id(text)
        chunks.append((Chunk(*identity, path, first + 1, stop, symbol, tokens), text))
    return chunks


def _symbols(rows: list[int], outline: Outline) -> Iterator[str | None]:
    """The name of each chunk's first definition, or else of the one that it is a part of."""
    upcoming = sorted(outline.definitions, key=lambda each: each.row)[::-1]
    around: list[Definition] = []
    for first, stop in pairwise(rows):
        while around and first not in around[-1].rows:
            around.pop()
        own = []
        while upcoming and upcoming[-1].row < stop:
            own.append(upcoming.pop())
        named = [each for each in own if each.kind in _CUT_KINDS] or own or around[-1:]
        yield named[0].name if named else None
        around += own


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


class _Cuts:
    """The rows at which chunks start, and the end of the file."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._offsets = [0, *accumulate(map(len, map(str.encode, lines)))]  # without line ends
        self.rows = sorted({0, len(lines)})

    def size(self, first: int, stop: int) -> int:
        return self._offsets[stop] - self._offsets[first] + stop - first

    def force(self, rows: Iterable[int]) -> None:
        self.rows = sorted({*self.rows, *rows})

    def offer(self, rows: Iterable[int], smallest: int = 0) -> None:
        """Cut at each row in turn, if its piece is too large and neither side is too small."""
        for row in rows:
            at = bisect_left(self.rows, row)
            if at == len(self.rows) or self.rows[at] == row:
                continue
            above, below = self.size(self.rows[at - 1], row), self.size(row, self.rows[at])
            if above + below > LARGEST and min(above, below) >= smallest:
                self.rows.insert(at, row)

    def loose_rows(self) -> Iterator[int]:
        """The rows inside pieces that are too large."""
        for first, stop in pairwise(self.rows):
            if self.size(first, stop) > LARGEST:
                yield from range(first + 1, stop)


def _cut_at_definitions(cuts: _Cuts, lines: Sequence[str], definitions: list[Definition]) -> None:
    ranked: list[tuple[bool, int, int, int, int]] = []
    for previous, each in zip([None, *definitions], definitions, strict=False):
        if not CONTAINERS.issuperset(each.enclosing):
            continue  # a function is cut only when it is too large, and then by its statements
        depth, draw = len(each.enclosing), _hash(each.name)
        # A class's heading stays with its first member, and a file's with its first definition.
        is_first = previous is None or len(previous.enclosing) < depth
        forced = not is_first and draw % (_MEMBER_ODDS if depth else _TOP_LEVEL_ODDS) == 0
        after = each.rows.stop
        while after < len(lines) and not lines[after].strip():
            after += 1
        ranked += [(not forced, depth, is_first, draw, each.rows.start)]
        ranked += [(True, depth, 2, draw, after)]
    cuts.force(rank[-1] for rank in ranked if not rank[0])
    cuts.offer(rank[-1] for rank in sorted(ranked))


def _cut_what_is_left(
    cuts: _Cuts, lines: Sequence[str], boundaries: Iterable[tuple[int, int]]
) -> None:
    def by_layout(row: int) -> tuple[bool, bool, int, int]:
        line = lines[row].lstrip()
        indent = len(lines[row]) - len(line)
        return not line, bool(lines[row - 1].strip()), indent, _hash(line)

    loose = set(cuts.loose_rows())
    if not loose:
        return
    ranked = sorted((depth, by_layout(row), row) for depth, row in boundaries if row in loose)
    cuts.offer((row for *_, row in ranked), SMALLEST)
    for smallest in (SMALLEST, 0):
        cuts.offer(sorted(cuts.loose_rows(), key=by_layout), smallest)
