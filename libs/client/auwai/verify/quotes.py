"""Whether quoted code is in the lines that were cited for it."""

import re
from collections.abc import Collection

_WORD = re.compile(r"[\w$]+")
_NAME = re.compile(r"@?(?:[\w$]+(?:\.|::|#))*+(?P<last>[\w$]+)(?:\(\))?")
_ELLIPSIS = re.compile(r"(?:#|//) ?(?:\.\.\.|…)|\.\.\.|…")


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
    """Spacing is free, and an ellipsis stands for anything. The rest must be there, in order."""
    position = 0
    for part in map(squeezed, _ELLIPSIS.split(quote)):
        position = squeezed_lines.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return True
