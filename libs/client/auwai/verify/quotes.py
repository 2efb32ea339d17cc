"""Whether quoted code is in the lines that were cited for it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from itertools import accumulate

_WORD = re.compile(r"[\w$]+")
_NAME = re.compile(r"@?(?:[\w$]+(?:\.|::|#))*+(?P<last>[\w$]+)(?:\(\))?")
_ELLIPSIS = re.compile(r"(?:#|//) ?(?:\.\.\.|…)|\.\.\.|…")
_LINE_NUMBER = re.compile(r"^ *\d+(?: ?[|│:→]|[\t ]|$)", re.MULTILINE)


def name_in(quote: str) -> str | None:
    """The name, if the quote does no more than mention one, as `Session.close()` does."""
    match = _NAME.fullmatch(quote.strip())
    return match["last"] if match else None


def words_in(code: str) -> frozenset[str]:
    return frozenset(_WORD.findall(code))


def squeezed(code: str) -> str:
    return "".join(code.split())


def is_named(quote: str, vocabularies: Collection[frozenset[str]]) -> bool:
    """Whether each part of a name is a whole word of some cited file."""
    return all(any(word in words for words in vocabularies) for word in words_in(quote))


def is_held(quote: str, squeezed_lines: str) -> bool:
    return _find(quote, squeezed_lines) is not None


def lines_holding(quote: str, lines: Sequence[str]) -> tuple[int, int] | None:
    """The first and the last, counted from 1."""
    parts = list(map(squeezed, lines))
    ends = list(accumulate(map(len, parts)))
    found = _find(quote, "".join(parts))
    return found and (bisect_right(ends, found[0]) + 1, bisect_left(ends, found[1]) + 1)


def _find(quote: str, code: str) -> tuple[int, int] | None:
    """Spacing is free, and an ellipsis stands for anything. The rest must be there, in order."""
    for text in (quote, *_without_line_numbers(quote)):
        start, position = None, 0
        for part in filter(None, map(squeezed, _ELLIPSIS.split(text))):
            position = code.find(part, position)
            if position < 0:
                break
            start = position if start is None else start
            position += len(part)
        else:
            return start or 0, position
    return None


def _without_line_numbers(quote: str) -> list[str]:
    """The quote's other reading, if it was copied from a numbered listing."""
    lines = [line for line in quote.split("\n") if _ELLIPSIS.sub("", line).strip()]
    return [_LINE_NUMBER.sub("", quote)] if all(map(_LINE_NUMBER.match, lines)) else []
