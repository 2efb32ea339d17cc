"""The checkout's files, in the forms in which one answer is compared with them."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from itertools import islice

from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks, definitions, terms
from auwai.ledger.definitions import Defined
from auwai.parsing.terms import terms_in
from auwai.verify import quotes
from auwai.verify.comments import without_comments

_MOST_HOLDERS = 8


class Source:
    """One file."""

    def __init__(self, ledger: Ledger, file: Span) -> None:
        self._ledger, self.path = ledger, file.path
        self.lines = chunks.lines_at(ledger, file)

    @cached_property
    def listing(self) -> quotes.Listing:
        return quotes.Listing(self.lines)

    @cached_property
    def uncommented(self) -> quotes.Listing:
        return quotes.Listing(without_comments("\n".join(self.lines), self.path).split("\n"))

    def has_word(self, word: str) -> bool:
        return word in self._lines_by_word or word in quotes.words_in(self.path)

    def has_word_at(self, word: str, span: Span) -> bool:
        """Whether the lines have it, or lie in a definition of that name."""
        numbers = self._lines_by_word.get(word, [])
        index = bisect_left(numbers, span.start_line)
        if index < len(numbers) and numbers[index] <= span.end_line:
            return True
        return any(overlaps(each, span) for each in self._definitions.get(word, ()))

    def with_body(self, span: Span) -> Span:
        """The line on which a definition starts stands for all of it."""
        if span.length > 1:
            return span
        return span._replace(end_line=self._ends.get(span.start_line, span.end_line))

    @cached_property
    def _lines_by_word(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, line in enumerate(self.lines, 1):
            for word in quotes.words_in(line):
                found[word].append(number)
        return dict(found)

    @cached_property
    def _definitions(self) -> dict[str, list[Defined]]:
        found = defaultdict(list)
        for each in definitions.under(self._ledger, self.path):
            found[each.name].append(each)
        return dict(found)

    @cached_property
    def _ends(self) -> dict[int, int]:
        """By each line from a definition's first, which may be a decorator, to its name's."""
        ends: dict[int, int] = {}
        for name, defined in self._definitions.items():
            for each in defined:
                numbers = self._lines_by_word.get(name, [])
                named = numbers[bisect_left(numbers, each.start_line) :][:1]
                ends |= dict.fromkeys([each.start_line, *named], each.end_line)
        return ends


class Sources:
    """Loads each file and looks up each name once."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.length = cache(self._length)
        self.file = lru_cache(maxsize=256)(self._file)
        self.defining = cache(self._defining)
        self.holding = cache(self._holding)

    def _length(self, path: str) -> int:
        file = chunks.whole_file(self._ledger, path)
        return file.end_line if file else 0

    def _file(self, path: str) -> Source:
        return Source(self._ledger, Span(path, 1, self.length(path)))

    def _defining(self, name: str) -> list[Defined]:
        return definitions.named(self._ledger, name)

    def _holding(self, code: str) -> list[Span]:
        """Some of the chunks that have this very text."""
        phrase = terms_in(code)
        found = terms.holding(self._ledger, phrase, code) if phrase.strip() else ()
        whole = (each for each in found if quotes.is_held(code, quotes.squeezed(each.text)))
        return [
            Span(each.path, each.start_line, each.start_line + each.text.count("\n") - 1)
            for each in islice(whole, _MOST_HOLDERS)
        ]


def overlaps(one: Defined | Span, other: Span) -> bool:
    return one.start_line <= other.end_line and other.start_line <= one.end_line
