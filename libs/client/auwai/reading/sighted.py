"""The lines that a search showed an agent, or that it wrote, where the index has them too."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from auwai.parsing.notebooks import cell_lines
from auwai.reading.tool_output import Passage

_NUMBER = re.compile(r"(?:^\s*L?|[:-])(\d{1,9})[:-]")
_HEADING = re.compile(r"(?:File: )?(.{1,1000}?):?")
_MOST_SPLITS, _MOST_ROWS = 4, 5000


class Hit(NamedTuple):
    """One way to read a row of a search's output."""

    name: str | None  # of its file, if the output tells
    number: int | None
    text: str


def hits_in(output: str, is_file: Callable[[str], bool]) -> Iterator[Hit]:
    """A name or a text may hold colons and dashes, so a row may be read in several ways."""
    heading = None
    for row in output.split("\n")[:_MOST_ROWS]:
        ways = list(islice(_NUMBER.finditer(row), _MOST_SPLITS))
        for way in ways:
            name = row[: way.start()]
            if not name or is_file(name):
                yield Hit(name or heading, int(way[1]), row[way.end() :])
        if ways and not ways[0].start():
            continue
        name, colon, text = row.partition(":")
        if colon and text and is_file(name):
            yield Hit(name, None, text)
        elif (titled := _HEADING.fullmatch(row.strip())) and is_file(titled[1]):
            heading = titled[1]
        elif not ways:
            yield Hit(None, None, row)


def line_of(hit: Hit, lines: Sequence[str], places: dict[str, list[int]]) -> int | None:
    """A row with no number must be the only such line. `places` has each text's numbers."""
    text = hit.text.strip()
    if hit.number is None:
        return found[0] if text and len(found := places.get(text, [])) == 1 else None
    is_there = 0 < hit.number <= len(lines) and lines[hit.number - 1].strip() == text
    return hit.number if is_there else None


def written_lines(passage: Passage, lines: Sequence[str]) -> range:
    """Where the text is. If it is there twice and the host does not say which, it earns nothing."""
    wanted = passage.text.replace("\r\n", "\n").removeprefix("\ufeff").removesuffix("\n")
    above, count = max((passage.start_line or 1) - 1, 0), wanted.count("\n") + 1
    if passage.start_line and wanted in "\n".join(lines[above : above + count]):
        return range(above + 1, above + count + 1)
    text, wanted = "\n".join(lines), wanted.strip("\n")
    if not wanted.strip() or text.count(wanted) != 1:
        return range(0)
    first = text.count("\n", 0, text.index(wanted)) + 1
    return range(first, first + wanted.count("\n") + 1)


def lines_of_cells(sources: Sequence[str], lines: Sequence[str]) -> Iterator[int]:
    """Each cell that was shown whole, with the lines that the index puts before it."""
    shown = {
        tuple(cell_lines(source, is_code=code)) for source in sources for code in (True, False)
    }
    starts = [at for at, line in enumerate(lines) if line.startswith("# %%") and not lines[at - 1]]
    for start, following in zip(starts, [*starts[1:], len(lines) + 1], strict=False):
        cell = tuple(lines[start + 1 : following - 1])
        if cell in shown or (*cell, "") in shown:
            yield from range(1 if start == starts[0] else start, following)
