"""Cuts a file into chunks. Any change to where it cuts must raise `CHUNKER_VERSION`.

No cut depends on a running size, or one new line would move every cut below it. Some definitions
always start a chunk, chosen by a hash of their name. A piece that is still too large is cut at its
best-ranked boundary, where ranks come from structure and hashes, until all pieces fit.
"""

import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from auwai.indexing import prose
from auwai.indexing.syntax import Definition, parse, statement_starts
from auwai.ledger.chunks import Chunk
from auwai_protocol import ids

BYTES_PER_TOKEN = 3  # on the safe side for code, so that a segment fits its context window
LARGEST = 1500 * BYTES_PER_TOKEN
SMALLEST = 200 * BYTES_PER_TOKEN

# One definition in this many starts a chunk. Methods run shorter than functions.
_TOP_LEVEL_ODDS = 3
_MEMBER_ODDS = 5


def chunk_file(path: str, lines: Sequence[str]) -> list[tuple[Chunk, str]]:
    """Each chunk with its text. Every line is in exactly one."""
    cuts = _Cuts(lines)
    if syntax := parse(path, lines):
        definitions = [each for each in syntax.definitions if each.kind != "variable"]
        symbols = [(each.row, each.name) for each in definitions]
        _cut_at_definitions(cuts, lines, definitions)
        boundaries: Iterable[tuple[int, int]] = statement_starts(syntax.root, LARGEST)
    else:
        headings = prose.headings(path, lines)
        symbols = [(heading.row, heading.title[:200]) for heading in headings]
        boundaries = [(heading.level, heading.row) for heading in headings]
    _cut_what_is_left(cuts, lines, boundaries)

    chunks = []
    repeats = Counter[str]()
    for first, stop in pairwise(cuts.rows):
        text = "\n".join(lines[first:stop]) + "\n"
        at = bisect_left(symbols, first, key=lambda symbol: symbol[0])
        chunk = Chunk(
            chunk_id=ids.chunk_id(path, text, repeats[text]),
            content_id=ids.content_id(text),
            path=path,
            start_line=first + 1,
            end_line=stop,
            symbol=symbols[at][1] if at < len(symbols) and symbols[at][0] < stop else None,
            tokens=-(-cuts.size(first, stop) // BYTES_PER_TOKEN),
        )
        repeats[text] += 1
        chunks.append((chunk, text))
    return chunks


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


class _Cuts:
    """The rows at which chunks start, and the end of the file."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._offsets = [0, *accumulate(len(line.encode()) + 1 for line in lines)]
        self.rows = sorted({0, len(lines)})

    def size(self, first: int, stop: int) -> int:
        return self._offsets[stop] - self._offsets[first]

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
        if any(kind != "class" for kind in each.enclosing):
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
    ranked = sorted((depth, by_layout(row), row) for depth, row in boundaries if row in loose)
    cuts.offer((row for *_, row in ranked), SMALLEST)
    for smallest in (SMALLEST, 0):
        cuts.offer(sorted(cuts.loose_rows(), key=by_layout), smallest)
