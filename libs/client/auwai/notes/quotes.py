"""Lets a teammate see a note's quotes, though no source leaves the machine.

A quote is sent as `[code]`, with its offsets in the cited lines. A name from elsewhere in the cited
files is sent as hashes of its words. Those are keyed by the cited lines, so that only someone who
has the lines can try a guess.
"""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import chain

from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks
from auwai.ledger.notes import Part, Quote
from auwai_protocol import ids, limits
from auwai_protocol.note_text import HIDDEN

_WORD = re.compile(r"(\w+)")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_MOST_WORDS, _LONGEST_NAME = 6, 80
_HASH_CHARS = 8
# A mention such as `DEBUG=True` has words that its files may lack.
_LITERALS = ("True", "False", "None", "true", "false", "null", "nil", *map(str, range(1000)))


class CitedText:
    """The text of a note's citations. A span is None where its lines have changed."""

    def __init__(self, ledger: Ledger, spans: Sequence[Span | None]) -> None:
        self._ledger, self._spans = ledger, spans
        self._text: Callable[[int], str | None] = cache(self._read)
        self._squeezed = cache(lambda place: "".join((self._text(place) or "").split()))
        self._hashes = cache(self._words_by_hash)

    def reference(self, quote: str, cited: Sequence[int]) -> Quote | None:
        """How a teammate can find the quote. `cited` has the citations of its own sentence."""
        for place in dict.fromkeys(chain(cited, range(len(self._spans)))):
            if ranges := _ranges(quote, self._text(place) or "", self._squeezed(place)):
                return Quote(place, ranges, [])
        pieces, place = _WORD.split(quote), next(iter(cited), 0)
        words = pieces[1::2]
        is_short = len(quote) <= _LONGEST_NAME and 0 < len(words) <= _MOST_WORDS
        if not (is_short and self._words.issuperset(words)):
            return None
        pieces[1::2] = [self._hash(place, word) for word in words]
        return Quote(place, [], list(filter(None, pieces)))

    def restored(self, part: Part) -> str:
        """The text of a pulled part, with those of its quotes whose lines are here."""
        first, *rest = part.text.split(HIDDEN)
        if part.shared_text is not None or len(rest) != len(part.quotes):
            return part.text
        found = (quote and self._quoted(quote) for quote in part.quotes)
        shown = (f"`{' '.join(code.split())}`" if code else HIDDEN for code in found)
        return first + "".join(map(str.__add__, shown, rest))[: limits.NOTE_CHARS]

    def _quoted(self, quote: Quote) -> str | None:
        if (text := self._text(quote.citation)) is None:
            return None
        if quote.ranges:
            return " ... ".join(
                text[start:stop][: limits.NOTE_CHARS] for start, stop in quote.ranges
            )
        known = self._hashes(quote.citation)
        words = [known.get(piece) if _WORD.match(piece) else piece for piece in quote.words]
        return None if None in words else "".join(filter(None, words))

    def _read(self, place: int) -> str | None:
        span = self._spans[place] if place < len(self._spans) else None
        return "\n".join(chunks.lines_at(self._ledger, span)) if span else None

    @cached_property
    def _words(self) -> frozenset[str]:
        paths = {span.path for span in self._spans if span}
        files = filter(None, (chunks.whole_file(self._ledger, path) for path in paths))
        lines = (line for file in files for line in chunks.lines_at(self._ledger, file))
        words = set(_WORD.findall("\n".join(lines)))
        # `HTTP_X_REAL_IP` is spoken of as `X-Real-IP`.
        parts = {part for word in words if word.isupper() for part in word.split("_") if part}
        return frozenset([*words, *parts, *map(str.capitalize, parts), *_LITERALS])

    def _hash(self, place: int, word: str) -> str:
        return _keyed(ids.digest("quote", self._text(place)), word)

    def _words_by_hash(self, place: int) -> dict[str, str]:
        key = ids.digest("quote", self._text(place))
        return {_keyed(key, word): word for word in self._words}


def _keyed(key: str, word: str) -> str:
    return hashlib.sha256((key + word).encode()).hexdigest()[:_HASH_CHARS]


def _ranges(quote: str, text: str, squeezed: str) -> list[tuple[int, int]]:
    """Spacing is free, and an ellipsis stands for anything. `squeezed` is `text` without space."""
    wanted, found, position = "".join(quote.split()), [], 0
    for piece in filter(None, [wanted] if wanted in squeezed else _ELLIPSIS.split(wanted)):
        if (start := squeezed.find(piece, position)) < 0:
            return []
        position = start + len(piece)
        found.append((start, position - 1))
    offsets = [at for at, character in enumerate(text) if not character.isspace()] if found else []
    return [(offsets[first], offsets[last] + 1) for first, last in found[: limits.QUOTES_PER_PART]]
