"""What a search query matches. One definition serves the ledger and every database.

A query is terms separated by spaces. A text matches when it holds every term, in any letter case,
from the start of a word. Indexes only narrow the candidates; `Query.matches` decides.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

WORD_CHARS = 32

# Words that a query has and that say nothing.
FILLER = frozenset(
    """a an and any are as at be been by can did do does for from how in into is it its not of on
    or than that the then this to was what when where which why with""".split()  # noqa: SIM905
)
# The words of a request, as against those of its subject.
CHAT = FILLER | frozenset(
    """about again ahead all also am anything anywhere because but could doesn don else even
    exactly explain get go got had happen happens has have he help here i if instead isn just know
    let like ll look looks m make me mean might much must my need no now ok okay one only our out
    please re really s she should show so some something still such sure t tell thank thanks their
    them there these they thing think those too try up us ve very want we were who will would yeah
    yes yet you your""".split()  # noqa: SIM905
)

# Chinese and Japanese put no spaces between words, so each character counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+"  # compiled when it is first needed, as that is slow
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SPACE_OUT = bytes(b if b > 127 or chr(b).isalnum() else 32 for b in range(256))
_SENTENCE_MARKS = "\"'`.,;:!?()"


def split_words(text: str) -> list[str]:
    return _ASCII_WORD.findall(text) if text.isascii() else re.findall(_WORD, text)


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _words(text: str) -> set[str]:
    return {word[:WORD_CHARS] for word in split_words(folded(text))}


def index_words(text: str) -> set[str]:
    """The words by which `text` can be found: for `getUserId`, also `userid` and `id`."""
    if text.islower():
        return _words(text)
    tails = (text[hump.start() : hump.start() + WORD_CHARS] for hump in _HUMP.finditer(text))
    return _words(text).union(*(split_words(folded(tail)[:WORD_CHARS])[:1] for tail in tails))


def index_words_of_code(text: str) -> set[str]:
    """The same words, sooner where many texts repeat their names."""
    names = set(text.encode().translate(_SPACE_OUT).split())
    return set[str]().union(*map(_words_of_name, names))


@lru_cache(maxsize=20_000)
def _words_of_name(name: bytes) -> tuple[str, ...]:
    return tuple(index_words(name.decode()))


class Query(NamedTuple):
    """A parsed search: the terms that a text must hold, and the words that narrow candidates."""

    terms: list[str]
    words: list[str]  # each begins one of a matching text's `index_words`; longest first

    @classmethod
    def parse(cls, text: str) -> "Query":
        terms = [term.strip(_SENTENCE_MARKS) or term for term in folded(text).split()]
        return cls(terms, sorted(_words(text), key=lambda word: (-len(word), word)))

    def matches(self, text: str) -> bool:
        plain = folded(text)
        if not all(term in plain for term in self.terms):
            return False
        held = index_words(text) if self.words else set()
        return all(any(own.startswith(word) for own in held) for word in self.words)
