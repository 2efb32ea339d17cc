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


ToolOutput = Listed | Printed
