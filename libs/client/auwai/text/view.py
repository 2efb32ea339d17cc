"""What a record looks like as text, before a frontend decides where that goes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auwai.printable import escaped


class Table(NamedTuple):
    """What a terminal is shown in place of plain lines."""

    headings: Sequence[str]
    rows: Iterable[Sequence[str | int]]
    footer: Sequence[str] = ()


class View(NamedTuple):
    """A result as lines, and the remarks that go with it."""

    lines: Iterable[str]  # not looked at with `--json`, so a generator costs nothing
    remarks: Sequence[str] = ()  # the CLI prints these on standard error
    table: Table | None = None

    def as_text(self) -> str:
        return plain([*self.lines, *self.remarks])


def plain(lines: Iterable[str]) -> str:
    return escaped("".join(f"{line}\n" for line in lines))
