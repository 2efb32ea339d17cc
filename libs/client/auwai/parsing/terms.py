"""The terms by which code is found. Ledgers store them, so a change must raise `INDEX_VERSION`."""

import re
import unicodedata

from Stemmer import Stemmer

from auwai.parsing.word_cache import WordCache
from auwai_protocol.words import split_words

_LONGEST_NAME = 100  # anything longer is data
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_stem = Stemmer("english", 0).stemWords


def words_of(name: str) -> list[str]:
    """`parseHTTPHeaders` has `parse`, `http` and `headers`."""
    spaced = name if name.islower() else _HUMP.sub(" ", name)
    return split_words(unicodedata.normalize("NFC", spaced.casefold()))


def stems_of(name: str) -> list[str]:
    stems: list[str] = _stem(words_of(name))
    return stems


def terms_of(name: str) -> list[str]:
    """The stem of each word, after that of the whole name if it has several."""
    words = words_of(name)
    if name.isascii() and len(name) > _LONGEST_NAME:
        return []
    terms: list[str] = _stem(["".join(words), *words] if words[1:] and name.isascii() else words)
    return terms


terms_in = WordCache(terms_of).expand
