"""Finding the names of files in prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auwai.verify.names import Names

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul, in which a word may touch a path.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

_BREAKS = (
    r"""\s`'"\u2018-\u201d<>{},;|*\u3001\u3002\u300c-\u3011\uff08\uff09\uff0c\uff1a\uff1b\ufffc"""
)
WORD = re.compile(rf"`([^`]+)`|([^{_BREAKS}]+)")
_LAST_WORD = re.compile(rf"[^{_BREAKS}]*")  # of text that has been reversed
_SPACED_RUN = re.compile(rf"[^{UNSPACED}]+")
_UNSPACED_LETTER = re.compile(rf"[{UNSPACED}]")
_LINES_AT_END = re.compile(r"(?::|#L)\d.*")
_BEFORE_A_PLACE = re.compile(r"(?i)(?:^[\d.]*|\b(?:in|look at|see|file|inside|within)|[(|:])[ *]*$")
_MOST_SPACES = 3  # in a path that has no backticks around it
_MOST_UNSPACED = 40  # letters


class NamedFile(NamedTuple):
    """A file that a text speaks of. The checkout may have none of that name, or several."""

    start: int  # in the text
    stop: int
    typed: str
    is_a_place: bool  # as in "in `a.py`", and not in "it writes `a.py`"
    is_one_of_several: bool  # as in "it looks for `a.py` or `b.py`"


def files_in(text: str, names: Names) -> Iterator[NamedFile]:
    for word in WORD.finditer(text):
        if typed := file_in(word, names):
            before = text[max(word.start() - 12, 0) : word.start()]
            is_a_product = re.fullmatch(r"[A-Z][a-z]+\.js", typed)  # as Node.js is
            is_a_place = _BEFORE_A_PLACE.search(before) or text.startswith(" module", word.end())
            is_listed = before.endswith(" or ") or text.startswith((" or ", " files"), word.end())
            yield NamedFile(*word.span(), typed, bool(is_a_place and not is_a_product), is_listed)


def file_in(word: re.Match[str], names: Names) -> str | None:
    """The file that a match of `WORD` names, or seems to."""
    whole = word[1] or word[2]
    if "://" in whole:
        whole = re.sub(r"^file://|#.*", "", whole)
    pieces = [whole, *_SPACED_RUN.findall(whole)]
    tries = [_LINES_AT_END.sub("", each).lstrip("([").rstrip(".:!?)]") for each in pieces]
    return _first_real(tries, 1, names) or next(filter(names.is_invented, tries[::-1]), None)


def file_just_before(before: str, line: int, names: Names) -> str | None:
    """The path at the end of `before`, which the line's number follows at once."""
    before = before.rstrip("*").removesuffix("`")
    word = _LAST_WORD.findall(before[::-1])[0][::-1]
    word = re.sub(r"^F:|.*(?:file://|://file(?=/))", "", word)
    if "://" in word:
        return word if names.is_file(word) else None
    # Brackets may wrap a citation, but they also occur in paths such as `app/[id]/page.tsx`.
    bare = re.split(r"[(\[—=]|:\d+\W|\w\w:(?!\d)", word)[-1]
    spaced = before.rpartition("`")[2].rsplit(" ", _MOST_SPACES + 1)
    longer = [" ".join(spaced[start:]) for start in range(len(spaced) - 1)]
    endings = [bare[each.end() :] for each in _UNSPACED_LETTER.finditer(bare)][-_MOST_UNSPACED:]
    tries = [*longer, *(each.lstrip("([*") for each in longer), word, bare, word[1:]]
    real = _first_real([*tries, bare.lstrip("_@"), *endings], line, names)
    return real or next(filter(names.looks_like_a_file, [*endings[-1:], word, bare]), None)


def _first_real(tries: list[str], line: int, names: Names) -> str | None:
    return next((path for path in tries if path and names.is_file(path, line)), None)
