"""What an agent's own tools have returned to it. Hooks load this before all else."""

from typing import NamedTuple


class Listed(NamedTuple):
    """A file reader has returned lines of a file."""

    path: str
    start_line: int
    lines: list[str] | None  # None if the agent does not tell which


class Printed(NamedTuple):
    """A shell command has printed something."""

    command: str
    output: str  # as much as the model was given


class Cells(NamedTuple):
    """A file reader has returned cells of a notebook."""

    path: str
    sources: list[str]


class Matched(NamedTuple):
    """A search tool has returned lines, as `path:12:text`, or as `12:text` below a path."""

    output: str
    within: str = ""  # the file or folder that it searched


class Passage(NamedTuple):
    """Text that the agent has put in a file. It may start and end in the middle of a line."""

    path: str
    text: str
    start_line: int | None = None  # where the host tells


class Written(NamedTuple):
    """An editing tool has succeeded."""

    passages: list[Passage]


class Returned(NamedTuple):
    """One of Auwai's own tools has given its result."""

    output: str  # as much as the model was given


ToolOutput = Listed | Printed | Cells | Matched | Written | Returned
