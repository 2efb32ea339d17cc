"""The structure of one file, whether a grammar found it or its headings gave it.

Rows count from 0, and a range of rows stops before its end.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

LONGEST_NAME = 200

# What holds definitions that are worth a chunk of their own.
TYPES = frozenset({"class", "struct", "interface", "trait", "enum", "impl"})
CONTAINERS = TYPES | {"module", "suite"}


class Definition(NamedTuple):
    """Something that a file defines, such as a function or a section."""

    kind: str
    name: str  # qualified
    signature: str
    doc: str
    row: int  # of its name
    rows: range  # with its decorators and the comments above it
    enclosing: tuple[str, ...] = ()  # the kinds of the definitions around it, outermost first


# Something that the code does or says, such as a call or a TODO: its kind, text and row, and the
# innermost definition around it. There is one for each call, and a plain tuple is made faster.
Occurrence = tuple[str, str, int, Definition | None]


class Comment(NamedTuple):
    """A comment or a docstring. It runs to the end of its last row."""

    row: int
    column: int  # in bytes
    last_row: int


class Outline(NamedTuple):
    """What a file defines and does, and where it may be cut."""

    definitions: Sequence[Definition]  # in the order of the file
    occurrences: Sequence[Occurrence] = ()
    comments: Sequence[Comment] = ()
    boundaries: Iterable[tuple[int, int]] = ()  # depth and row of places to cut a large piece
