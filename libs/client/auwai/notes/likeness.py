"""Whether two notes say much the same."""

import re
from collections.abc import Iterable

from auwai.ledger.notes import StoredNote
from auwai.notes.note import LocatedNote

_WORD = re.compile(r"[^\W\d]{3,}|[^\x00-\x7f]")
_NEAR = 0.7  # the share of their words that they have in common


def say_the_same(one: StoredNote, other: StoredNote) -> bool:
    return _are_near(_words_of(one), _words_of(other))


def without_repeats(ordered: Iterable[LocatedNote], most: int) -> list[LocatedNote]:
    """Two findings stay two, since each has to be closed."""
    kept: dict[LocatedNote, frozenset[str]] = {}
    for note in ordered:
        words = _words_of(note.stored) if note.stored.kind != "finding" else frozenset()
        if not any(_are_near(words, other) for other in kept.values()):
            kept[note] = words
        if len(kept) == most:
            break
    return list(kept)


def _words_of(note: StoredNote) -> frozenset[str]:
    """As they were shared, so that a pulled note is like the same one written here."""
    texts = (part.shared_text or part.text for part in note.parts)
    return frozenset(_WORD.findall(" ".join(texts).casefold()))


def _are_near(these: frozenset[str], those: frozenset[str]) -> bool:
    return bool(these) and len(these & those) >= _NEAR * len(these | those)
