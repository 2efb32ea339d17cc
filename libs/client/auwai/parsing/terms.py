"""The terms by which code is found. Ledgers store them, so a change must raise `INDEX_VERSION`."""

import re

from Stemmer import Stemmer

from auwai_protocol.words import folded, split_words

_LONGEST_NAME = 100  # anything longer is data
_MOST_NAMES = 200_000
_SPACE_OUT = bytes(b if b > 127 or chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256))
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_stem = Stemmer("english", 0).stemWords


def words_of(name: str) -> list[str]:
    """`parseHTTPHeaders` has `parse`, `http` and `headers`."""
    spaced = name if name.islower() else _HUMP.sub(" ", name)
    return split_words(folded(spaced))


def stems_of(name: str) -> list[str]:
    stems: list[str] = _stem(words_of(name))
    return stems


def terms_of(name: str) -> list[str]:
    """The stem of each word, after that of the whole name if it has several."""
    if name.isascii() and len(name) > _LONGEST_NAME:
        return []
    words = words_of(name)
    terms: list[str] = _stem(["".join(words), *words] if words[1:] and name.isascii() else words)
    return terms


class _TermsByName(dict[bytes, str]):
    """Code repeats its names, so the terms of each are kept for the next time."""

    def __missing__(self, name: bytes) -> str:
        if len(self) >= _MOST_NAMES:
            self.clear()
        self[name] = terms = " ".join(terms_of(name.decode()))
        return terms


_TERMS = _TermsByName()


def terms_in(text: str) -> str:
    """The terms of each name in the text, with spaces between them."""
    names = text.encode().translate(_SPACE_OUT).split()
    return " ".join(filter(None, map(_TERMS.__getitem__, names)))
