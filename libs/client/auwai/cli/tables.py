"""Draws a table on a terminal. Only a terminal pays for importing this.

rich's own tables fold or cut a long path, which can then be neither clicked nor copied, and take
seconds over a large repository's chunks. So rich measures, wraps and colours, and this lays out.
"""

import os
import shutil
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from auwai.printable import escaped

_GAP, _INDENT = "  ", "    "
_NARROWEST_TEXT = 30  # with less room than this, the last column goes below the others

_COLUMN_STYLES = {"ID": "dim", "Where": "cyan"}
_STATE_COLUMNS = ("Severity", "Status", "Code")
_STATE_STYLES = {
    **dict.fromkeys(["ok", "done", "verified", "resolved"], "green"),
    **dict.fromkeys(["medium", "changed", "stale", "unread", "leased", "warning"], "yellow"),
    **dict.fromkeys(["critical", "high", "gone", "missing", "misquoted", "failed"], "red"),
    "incomplete": "red",
    **dict.fromkeys(["dismissed", "cancelled", "uncited"], "dim"),
}


def draw(headings: Sequence[str], rows: Sequence[Sequence[str | int]]) -> str:
    """Only the last column wraps, and only it may have several lines."""
    console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
    with console.capture() as drawn:
        console.print(Segments(_segments(console, headings, rows)), crop=False)
    return drawn.get()


def _segments(
    console: Console, headings: Sequence[str], rows: Sequence[Sequence[str | int]]
) -> Iterator[Segment]:
    cells = [list(headings), *([*map(_spelt, row)] for row in rows)]
    *widths, text_width = (max(map(cell_len, column)) for column in zip(*cells, strict=True))
    margin = " " * sum(width + len(_GAP) for width in widths)
    window = shutil.get_terminal_size().columns  # rich takes any dumb terminal for 80 wide
    is_stacked = window - len(margin) < min(text_width, _NARROWEST_TEXT)
    if is_stacked:
        margin = _INDENT
    for number, (*fixed, text) in enumerate(cells):
        lines = list(_wrapped(console, text, max(window - len(margin), 1)))
        beside = lines.pop(0) if lines and not is_stacked else ""
        owed = ""  # padding is written only once something follows it
        for heading, example, cell, width in zip(headings, rows[0], fixed, widths, strict=False):
            padding = " " * (width - cell_len(cell))
            before, after = (padding, "") if isinstance(example, int) else ("", padding)
            yield Segment(owed + before)
            yield Segment(cell, Style.parse(_style(heading, cell) if number else "bold"))
            owed = after + _GAP
        rest = (owed + beside if beside else "") + "".join(f"\n{margin}{line}" for line in lines)
        yield Segment(rest, Style.parse("none" if number else "bold"))
        yield Segment.line()


def _spelt(cell: str | int) -> str:
    return f"{cell:,}" if isinstance(cell, int) else escaped(cell).replace("\t", "\\t")


def _style(heading: str, cell: str) -> str:
    if heading in _STATE_COLUMNS:
        return _STATE_STYLES.get(cell, "none")
    return _COLUMN_STYLES.get(heading, "none")


def _wrapped(console: Console, text: str, width: int) -> Iterator[str]:
    for line in filter(None, text.split("\n")):
        if cell_len(line) <= width:
            yield line
        else:
            yield from (part.plain.rstrip() for part in Text(line).wrap(console, width))
