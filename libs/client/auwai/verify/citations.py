"""Finding citations in text, in the many ways that agents write them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from auwai.ledger.chunks import Span
from auwai_protocol import limits

_DASH = r"[-\u2010-\u2015]"
_LINE = r"L?(\d{1,9})(?::\d{1,4}|C\d{1,4})?"  # perhaps with a column
_RANGE = re.compile(rf"{_LINE}(?: ?{_DASH} ?{_LINE})?")
# After a space, a number is a line unless it starts a phrase, as in "a.py:5, 3 times".
_MORE = (
    rf"(?:,|{_DASH}){_LINE}|(?:, | {_DASH} )(?>{_LINE}(?:{_DASH}{_LINE})?)(?! (?!and |or )[a-z])"
)
_LINES = re.compile(rf"(?::|#(?=L))(?P<ranges>{_LINE}(?:{_MORE})*)(?![A-Za-z0-9])")
_SEPARATOR = re.compile(r"""[\s`'"\u2018-\u201d<>{},;|*\u3001\u3002\uff08\uff0c\uff1a]""")


class Cited(NamedTuple):
    written: str
    spans: list[Span]


def citations_in(prose: str, names_a_file: Callable[[str], bool]) -> Iterator[Cited]:
    """Those whose path names a file, and not a time, a URL or a host and port."""
    for lines in _LINES.finditer(prose):
        before = prose[max(lines.start() - limits.PATH_CHARS, 0) : lines.start()]
        word = _SEPARATOR.split(before[::-1], maxsplit=1)[0][::-1]
        word = word.rpartition("file://")[2]
        # Brackets may wrap a citation, but they also occur in paths such as `app/[id]/page.tsx`.
        for path in (word, re.split(r"[(\[—]|:\d+\W", word)[-1], word[1:]):
            if path and "://" not in word and names_a_file(path):
                yield Cited(path + lines[0], _spans(path, lines))
                break


def whole_citation(text: str, names_a_file: Callable[[str], bool]) -> list[Span]:
    """The spans, if a link's target or a piece of code is just a citation. Its path may be any."""
    for lines in _LINES.finditer(text):
        path = text[: lines.start()].removeprefix("file://") if lines.end() == len(text) else ""
        if 0 < len(path) <= limits.PATH_CHARS and "://" not in path and names_a_file(path):
            return _spans(path, lines)
    return []


def starts_with_lines(text: str) -> str:
    """The `:12` of "`a.py`:12", or nothing."""
    lines = _LINES.match(text)
    return lines[0] if lines else ""


def _spans(path: str, lines: re.Match[str]) -> list[Span]:
    ranges = _RANGE.findall(lines["ranges"])
    return [Span(path, int(first), int(last or first)) for first, last in ranges]
