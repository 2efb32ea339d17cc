"""What a search asks for, and how much each of its terms says in this checkout."""

import math
import re
from typing import NamedTuple

from auwai.ledger import Ledger, chunks, terms
from auwai.parsing.terms import stems_of, terms_of, words_of
from auwai.references.symbols import as_symbol
from auwai_protocol.words import FILLER

_MOST_TERMS = 24
_COMPLETIONS = 3
_SHORTEST_START, _LONGEST_START, _LEAST_CUT = 4, 8, 2  # of an abbreviation, in letters
_ABBREVIATED = 0.15  # its worth, where the code has the whole word too


class Question(NamedTuple):
    """A query, as the terms and words that it asks for."""

    shares: dict[str, float]  # by term. Rare terms have more, and all add up to 1.
    words: list[tuple[str, str]]  # each with its stem, in order
    phrase: str  # all its terms, as a chunk would hold them
    symbol: str | None  # with dots between its parts, if the query is just a name

    @property
    def may_be_quote(self) -> bool:
        """In a script without spaces, a whole phrase looks like one name."""
        return not (self.symbol and self.symbol.isascii())


def understand(ledger: Ledger, query: str) -> Question:
    every = re.findall(r"\w+", query)
    names = [name for name in every if name.lower() not in FILLER] or every
    counts: dict[str, int] = {}
    for term in dict.fromkeys(term for name in names for term in terms_of(name)):
        counts |= _counts(ledger, term)
    worth: dict[str, float] = {}
    for stem in dict.fromkeys(stem for name in names for stem in stems_of(name)):
        for start, held in _abbreviation(ledger, stem).items():
            if start not in counts:
                counts[start], worth[start] = held, _ABBREVIATED if stem in counts else 1
    total = chunks.count(ledger)
    rarest = sorted(counts.items(), key=lambda item: item[1])[:_MOST_TERMS]
    rarity = {
        term: worth.get(term, 1) * math.log(1 + (total - held + 0.5) / (held + 0.5))
        for term, held in rarest
    }
    return Question(
        {term: value / sum(rarity.values()) for term, value in rarity.items()},
        [pair for name in names for pair in zip(words_of(name), stems_of(name), strict=True)],
        " ".join(term for name in every for term in terms_of(name)),
        as_symbol(query),
    )


def _counts(ledger: Ledger, term: str) -> dict[str, int]:
    """How many chunks have the term. One that none has may be the start of a few others."""
    if held := terms.frequency(ledger, term):
        return {term: held}
    return terms.completions(ledger, term, _COMPLETIONS) if len(term) >= 3 else {}


def _abbreviation(ledger: Ledger, stem: str) -> dict[str, int]:
    """The longest start of a word that the code has as a word, such as `auth`, with its count."""
    for length in range(min(len(stem) - _LEAST_CUT, _LONGEST_START), _SHORTEST_START - 1, -1):
        if held := terms.frequency(ledger, stem[:length]):
            return {stem[:length]: held}
    return {}
