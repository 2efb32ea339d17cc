"""How numbers, places, authors and other people's text appear in a line of output."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from auwai.printable import clipped

if TYPE_CHECKING:
    from auwai.reading.pages import Excerpt

T = TypeVar("T")

_MOST_NAMES, _WIDEST_NAME = 8, 150


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(text: str, width: int = 10_000) -> str:
    """So that no text can pass itself off as the next row of a list."""
    return clipped(" ".join(text.split()), width)


def framed(text: str, width: int = 10_000) -> str:
    """An agent's text, which cannot close the tag that a host puts around a result."""
    return one_line(text, width).replace("</", "<\\/")


def quoted(text: str) -> str:
    """Nor can this close its quotes."""
    return framed(json.dumps(" ".join(text.split()), ensure_ascii=False), sys.maxsize)


def place(path: str | None, start_line: int | None, end_line: int | None) -> str:
    if path is None:
        return "-"
    end = f"-{end_line}" if end_line != start_line else ""
    return f"{path}:{start_line}{end}".replace("\n", "\\n")


def numbered(text: str, first: int) -> Iterator[tuple[int, str]]:
    """Each line's number, and the line as a page has it."""
    return ((n, f"{n}\t{line}") for n, line in enumerate(text.split("\n")[:-1], first))


def numbered_rows(excerpts: "Iterable[Excerpt]") -> dict[tuple[str, int], str]:
    """The same, by path and number."""
    return {(it.path, n): row for it in excerpts for n, row in numbered(it.text, it.start_line)}


def first_names(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    listed = ", ".join(one_line(name, _WIDEST_NAME) for name in names[:_MOST_NAMES])
    return listed + f" and {more:,} more" * (more > 0)


def signature(author: str, principal: str | None) -> str:
    return framed(f"{author} via {principal}" if principal else author)


def one_over(limit: int | None) -> int | None:
    """What to ask for, so that `limited` can tell whether there are more."""
    return limit and limit + (0 < limit < 10**9)


def limited(found: Sequence[T], limit: int | None, noun: str) -> tuple[Sequence[T], list[str]]:
    """What to list, and the remarks on it."""
    if limit is not None and len(found) > limit:
        return found[:limit], [f"There are more {noun}; narrow the list, or raise the limit."]
    return found, [] if found else [f"No {noun}."]
