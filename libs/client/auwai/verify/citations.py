"""Finding citations in text, in the many ways that agents write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.verify.names import CHUNK_ID, Names
from auwai_protocol import limits

_DASH = r"(?:--|\.\.|[-\u2010-\u2015\u2212\ufe58\ufe63\uff0d])"
_LINE = r"L?(\d{1,9})(?::\d{1,4}|C\d{1,4})?"  # perhaps with a column
_RANGE = re.compile(rf"{_LINE}(?:(?:\s?{_DASH}\s?| to | through ){_LINE})?")
# After a space, a number is a line unless it starts a phrase, as in "a.py:5, 3 times".
_MORE = (
    rf"(?:,|{_DASH}){_LINE}"
    rf"|(?:, |\s{_DASH}\s)(?>{_LINE}(?:{_DASH}{_LINE})?)(?! (?!(?:and|or|of|in) )[a-z])"
)
_WORDED_MORE = rf"(?:,|,? and |, | to | through |\s?{_DASH}\s?){_LINE}"
_LINES = re.compile(
    rf"(?:(?::|[#†](?=L))(?P<attached>{_LINE}(?:{_MORE})*)"
    rf"|\b(?:(?<!command )[Ll]ines?\s~?|(?=L\d+{_DASH}|L\d\d))"
    rf"(?P<worded>{_LINE}(?:{_WORDED_MORE})*))(?![A-Za-z0-9])"
)
_CHUNK = re.compile(
    rf"(?P<said>(?i:\bchunk(?:[ _]id)?:?) ?`?)?(?<![\w/-])(?P<id>{CHUNK_ID})(?![\w/-])"
)

_BREAKS = r"""\s`'"\u2018-\u201d<>{},;|*\u3001\u3002\u3010\uff08\uff0c\uff1a"""
_WORD = re.compile(rf"`([^`]+)`|([^{_BREAKS}]+)")
_OWNER = re.compile(rf"\)? (?:of|in) +(?:the file |file )?\**(?:{_WORD.pattern})")
_CONNECTOR = re.compile(r"`?(?:,? and |,? or |, ?| ?/ ?)`?")
_MOST_SPACES = 3  # in a path that has no backticks around it
_MOST_WORDS = 40  # between a file's name and the lines that belong to it


class Cited(NamedTuple):
    """A citation, and where it stands in its text."""

    start: int  # in the text
    stop: int
    spans: list[Span]  # a chunk's is its id with the lines 0 to 0


def citations_in(text: str, names: Names) -> list[Cited]:
    """Those that name a file or a chunk, and not a time, a URL or a host and port."""
    found: list[Cited] = []
    for lines in _LINES.finditer(text):
        ranges = [
            (int(a), int(b or a)) for a, b in _RANGE.findall(lines["attached"] or lines["worded"])
        ]
        before = text[max(lines.start() - limits.PATH_CHARS, 0) : lines.start()]
        start = lines.start()
        if lines["worded"]:
            path = _file_in_question(before, _OWNER.match(text, lines.end()), names)
        elif found and _CONNECTOR.fullmatch(text, found[-1].stop, start):  # "a.py:3 and :9"
            path = found[-1].spans[0].path
        elif found and before.endswith((" `", "(`")):  # another line of that file, or else a port
            path = found[-1].spans[0].path
            path = path if names.has_line(path, ranges[0][0]) else None
        elif path := _file_just_before(before, ranges[0][0], names):
            start -= len(before) - before.rindex(path)
            path = _made_definite(path, before, names)
        if path:
            found.append(Cited(start, lines.end(), [Span(path, *each) for each in ranges]))
    for chunk in _CHUNK.finditer(text):
        if chunk["said"] or names.chunk(chunk["id"]):  # else it may be a commit, say
            found.append(Cited(*chunk.span(), [Span(chunk["id"], 0, 0)]))
    return sorted(found)


def is_chunk_id(span: Span) -> bool:
    return span[1:] == (0, 0) and bool(re.fullmatch(CHUNK_ID, span.path))


def starts_with_lines(text: str) -> bool:
    """As the rest of "`a.py`:12" and "`a.py` (line 12)" does."""
    return bool(_LINES.match(text.lstrip("*, (")))


def _file_just_before(before: str, line: int, names: Names) -> str | None:
    before = before.rstrip("*").removesuffix("`")
    word = re.split(f"[{_BREAKS}]", before[::-1], maxsplit=1)[0][::-1]
    word = re.sub(r"^F:|.*(?:file://|://file(?=/))", "", word)
    if "://" in word:
        return word if names.is_file(word) else None
    # Brackets may wrap a citation, but they also occur in paths such as `app/[id]/page.tsx`.
    bare = re.split(r"[(\[—=]|:\d+\W|\w\w:(?!\d)", word)[-1]
    spaced = before.rpartition("`")[2].rsplit(" ", _MOST_SPACES + 1)
    longer = [" ".join(spaced[start:]) for start in range(len(spaced) - 1)]
    tries = [
        *longer,
        *(each.lstrip("([*") for each in longer),
        word,
        bare,
        word[1:],
        bare.lstrip("_@"),
    ]
    real = (path for path in tries if path and names.is_file(path, line))
    return next(real, None) or next(filter(names.looks_like_a_file, [word, bare]), None)


def _file_in_question(before: str, owner: re.Match[str] | None, names: Names) -> str | None:
    """The file of "line 12": the one that "of" names, or else the last that was named."""
    if owner:
        path = _trimmed(owner[1] or owner[2])
        if names.is_file(path) or names.looks_like_a_file(path):
            return path
        if " of " in owner[0]:
            return None
    for distance, path in enumerate(_words_backwards(before)):
        is_named = names.is_file(path) and not (distance and path.islower() and path.isalpha())
        if is_named or (not distance and names.looks_like_a_file(path)):
            return _made_definite(path, before, names)
    return None


def _made_definite(typed: str, before: str, names: Names) -> str:
    """A name that several files have is the one just mentioned in full, as by a link's target."""
    several = names.candidates(typed)
    if len(several) < 2:
        return typed
    mentioned = map(names.path_of, _words_backwards(before))
    return next((path for path in mentioned if path and path in several), typed)


def _words_backwards(text: str) -> Iterator[str]:
    words = (_trimmed(quoted or plain) for quoted, plain in _WORD.findall(text)[:-_MOST_WORDS:-1])
    return filter(None, words)


def _trimmed(word: str) -> str:
    return _LINES.sub("", word).lstrip("([").rstrip(".:!?)]")
