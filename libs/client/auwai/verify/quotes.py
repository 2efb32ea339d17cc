"""Whether quoted code is in the lines that were cited for it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from auwai.checkout.spans import Span

_WORD = re.compile(r"[\w$]+")
_NAME = re.compile(r"[@.]?(?:[\w$]+(?:\.|::|#|->))*+(?P<last>[\w$]+)(?:!?\(\))?")
# Commas and backslashes come and go as a statement is wrapped.
_TOKEN = re.compile(r"[A-Za-z0-9_$]+|\\(?=\S)|[^\s,\\]")
_ELLIPSIS = re.compile(r"/\* ?(?:\.\.\.|…) ?\*/|(?:(?:#|//) ?)?(?:\.\.\.|…)")
_LINE_NUMBER = re.compile(r"^ *\d+(?: ?[|│:→]|[\t ]|$)", re.MULTILINE)
# These say nothing of where a piece of code is from.
_KEYWORDS = """and async await class const def else err false for from func function import let new
    nil none not null pass pub raise return self this throw true var while with"""
_COMMON = frozenset(_KEYWORDS.split())


def name_in(quote: str) -> str | None:
    """The name, if the quote does no more than mention one, as `Session.close()` does."""
    match = _NAME.fullmatch(quote.strip())
    return match["last"] if match else None


def words_in(code: str) -> frozenset[str]:
    return frozenset(_WORD.findall(code))


def telling_words(code: str) -> list[str]:
    """In their order, less numbers, keywords and the shortest."""
    words = dict.fromkeys(_WORD.findall(code))
    return [w for w in words if len(w) > 2 and not w.isdigit() and w.lower() not in _COMMON]


def squeezed(code: str) -> str:
    """Its tokens, each between spaces, so that neither layout nor the style of quotes matters."""
    return "".join(f" {token} " for token in _TOKEN.findall(code.replace("'", '"')))


def is_held(quote: str, squeezed_lines: str) -> bool:
    return _find(quote, squeezed_lines) is not None


class Listing:
    """The lines of a file, squeezed."""

    def __init__(self, lines: Sequence[str]) -> None:
        parts = list(map(squeezed, lines))
        self.text = "".join(parts)
        self._ends = [0, *accumulate(map(len, parts))]

    def at(self, span: Span, margin: int = 0) -> str:
        """With so many characters from before and after."""
        start, stop = self._ends[span.start_line - 1], self._ends[span.end_line]
        return self.text[max(start - margin, 0) : stop + margin]

    def has_at(self, quote: str, span: Span) -> bool:
        """The quote may run over either end of the lines, as long as it takes some of them in."""
        return is_held(quote, self.at(span, max(len(squeezed(_ELLIPSIS.sub(" ", quote))) - 3, 0)))

    def only_place(self, quote: str) -> tuple[int, int] | None:
        """The first and the last line of the quote, unless it is there more than once."""
        found = _find(quote, self.text)
        if not found or _find(quote, self.text[found[1] :]):
            return None
        return bisect_right(self._ends, found[0]), bisect_left(self._ends, found[1])


def _find(quote: str, code: str) -> tuple[int, int] | None:
    """An ellipsis stands for anything. The rest must be there, in order."""
    for text in (quote, *without_line_numbers(quote)):
        start, position = None, 0
        for part in _parts(text):
            position = code.find(part, position)
            if position < 0:
                break
            start = position if start is None else start
            position += len(part)
        else:
            return start or 0, position
    return None


def _parts(quote: str) -> list[str]:
    pieces = _ELLIPSIS.split(quote)
    # An ellipsis may cut a word short.
    cut = [squeezed(p).rstrip() if p[-1:].isalnum() else squeezed(p) for p in pieces[:-1]]
    return list(filter(None, [*cut, squeezed(pieces[-1])]))


def without_line_numbers(quote: str) -> list[str]:
    """The quote's other reading, if it was copied from a numbered listing."""
    lines = [line for line in quote.split("\n") if _ELLIPSIS.sub("", line).strip()]
    return [_LINE_NUMBER.sub("", quote)] if all(map(_LINE_NUMBER.match, lines)) else []
