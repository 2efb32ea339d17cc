"""The terms by which code is found. Ledgers store them, so a change must raise `INDEX_VERSION`."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from auwai.parsing.word_cache import WordCache
from auwai_protocol.words import folded, split_words

_LONGEST_NAME = 100  # anything longer is data
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_stem = Stemmer("english", 0).stemWord
_stem_of_word = lru_cache(maxsize=50_000)(_stem)


def words_of(name: str) -> list[str]:
    """`parseHTTPHeaders` has `parse`, `http` and `headers`."""
    spaced = name if name.islower() else _HUMP.sub(" ", name)
    return split_words(folded(spaced))


def stems_of(name: str) -> list[str]:
    return list(map(_stem_of_word, words_of(name)))


def terms_of(name: str) -> list[str]:
    """The stem of each word, after that of the whole name if it has several."""
    if name.isascii() and len(name) > _LONGEST_NAME:
        return []
    words = words_of(name)
    whole = [_stem("".join(words))] if len(words) > 1 and name.isascii() else []
    return [*whole, *map(_stem_of_word, words)]


terms_in = WordCache(terms_of).expand
