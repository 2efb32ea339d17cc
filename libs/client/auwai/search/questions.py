"""What a search asks for, and how much each of its terms says in this checkout."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger import Ledger, chunks
from auwai.parsing.terms import stems_of, terms_of, words_of
from auwai.references.symbols import as_symbol
from auwai.search.forms import Form, forms_of_name, forms_of_word
from auwai_protocol.words import FILLER

_MOST_TERMS = 24


class Wanted(NamedTuple):
    """A term of a query, in all the forms that the checkout has."""

    share: float  # Rare terms have more, and those of a question add up to 1.
    forms: dict[str, float]  # each with its worth

    def count_in(self, terms: str) -> float:
        """`terms` has a space on either side of each."""
        return sum(worth * terms.count(f" {form} ") for form, worth in self.forms.items())


class Question(NamedTuple):
    """A query, as the terms and words that it asks for."""

    wanted: list[Wanted]
    forms: dict[str, float]  # those of all that is wanted
    words: list[tuple[str, str]]  # each with its stem, in order
    phrase: str  # all its terms, as a chunk would hold them
    symbol: str | None  # with dots between its parts, if the query is just a name

    @property
    def may_be_quote(self) -> bool:
        """In a script without spaces, a whole phrase looks like one name."""
        return not (self.symbol and self.symbol.isascii())

    def share_in(self, terms: Iterable[str]) -> float:
        """How much of the question some terms hold, from 0 to 1."""
        held = self.forms.keys() & terms
        return sum(
            share * max(forms[term] for term in held if term in forms)
            for share, forms in (self.wanted if held else ())
            if not held.isdisjoint(forms)
        )


def understand(ledger: Ledger, query: str) -> Question:
    every = re.findall(r"\w+", query)
    names = [name for name in every if name.lower() not in FILLER] or every
    words = [pair for name in names for pair in zip(words_of(name), stems_of(name), strict=True)]
    stems, total = {stem for _, stem in words}, chunks.count(ledger)
    found = [
        (forms_of_word if term in stems else forms_of_name)(ledger, term)
        for term in dict.fromkeys(term for name in names for term in terms_of(name))
    ]
    rated = [(_rarity(forms, total), forms) for forms in found if forms]
    rarest = sorted(rated, key=lambda each: -each[0])[:_MOST_TERMS]
    whole = sum(rarity for rarity, _ in rarest)
    wanted = [
        Wanted(rarity / whole, {form.term: form.worth for form in forms})
        for rarity, forms in rarest
    ]
    by_worth = sorted((pair for each in wanted for pair in each.forms.items()), key=lambda p: p[1])
    return Question(
        wanted,
        dict(by_worth),
        words,
        " ".join(term for name in every for term in terms_of(name)),
        as_symbol(query),
    )


def _rarity(forms: list[Form], chunks_in_all: int) -> float:
    """The root of BM25's measure, since the rarest word of a question is often only its wording."""
    held = min(max(form.worth * form.chunks for form in forms), chunks_in_all)
    return math.sqrt(math.log(1 + (chunks_in_all - held + 0.5) / (held + 0.5)))
