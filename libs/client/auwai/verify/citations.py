"""Finding citations in text, in the many ways that agents write them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from auwai.checkout.spans import Span
from auwai.notes.naming import without_notes
from auwai.verify.file_names import WORD, NamedFile, file_in, file_just_before, files_in
from auwai.verify.names import CHUNK_ID, Names
from auwai_protocol import limits

_DASH = r"(?:--|\.\.=?|[-~\u2010-\u2015\u2212\u301c\ufe58\ufe63\uff0d\uff5e])"
_LINE = r"L?(\d{1,9})(?::\d{1,4}|C\d{1,4})?"  # perhaps with a column
_RANGE = re.compile(rf"{_LINE}(?:(\s?{_DASH}\s?| to | through ){_LINE})?")
# After a space, a number is a line unless it starts a phrase, as in "a.py:5, 3 times".
_MORE = (
    rf"(?:,|{_DASH}){_LINE}"
    rf"|(?:, |\s{_DASH}\s)(?>{_LINE}(?:{_DASH}{_LINE})?)(?! (?!(?:and|or|of|in) )[a-z])"
)
_QUANTITY = r"(?:\.\d|%| (?:times|bytes|char(?:acter)?s|seconds|ms|lines|more|others?)\b)"
_WORDED = (
    rf"{_LINE}(?:(?:[,/\u3001]|,? (?:and|or|&) |, | to | through |\s?{_DASH}\s?)"
    rf"(?>{_LINE})(?!{_QUANTITY}))*+"
)
_NOT_OF_A_FILE = "".join(f"(?<!{kind} )" for kind in ("command", "status", "request", "log"))
_LINE_WORD = r"(?i:lines?|zeilen?|lignes?|l[ií]neas?|linhas?|строк\w{1,2})"
_LINES = re.compile(
    rf"(?:(?:[:\uff1a]|(?<=\w): (?=[\d-]{{1,19}}\))|[#†](?=L)|#l)(?P<attached>{_LINE}(?:{_MORE})*)"
    rf"|(?<![A-Za-z0-9_-])(?:{_NOT_OF_A_FILE}{_LINE_WORD}(?: numbers?)?:?\**\s[~#*`]{{0,2}}"
    rf"|(?![L\d-]{{2,8}} cache)(?=L\d+{_DASH}|L\d\d|(?<=\()L\d\)))"
    rf"(?P<worded>{_WORDED})(?!{_QUANTITY})"
    rf"|第 ?(?P<ordinal>{_WORDED}) ?行"
    rf"|(?<![\w,/-](?<![^\x00-\x7f]))(?P<counted>\d{{1,9}}(?:{_DASH}\d{{1,9}})?) ?(?:行目|번째 줄)"
    rf")(?![A-Za-z0-9])"
)
_CHUNK = re.compile(
    rf"(?P<said>(?i:\bchunk(?:[ _]id)?:?) ?`?)?(?<![\w/-])(?P<id>{CHUNK_ID})(?![\w/-])"
)

_OWNER = re.compile(r"[`*]*\)? (?P<how>of|in|from) +(?:the file |file |the )?\**")
_PART_OF_CODE = re.compile(
    r"(?i)\ufffc|\w+(?:_|[.(]\S|(?-i:[a-z][A-Z]))|(?:[\w-]+ ){0,3}"
    r"(?:file|module|function|method|class|test|implementation|code|docstring|constructor)\b"
)
_NEXT_OWNED = re.compile(rf"(?:,? and|,) (?P<worded>{_WORDED})(?= (?:of|in) )")
_CONNECTOR = re.compile(r"`?(?:,? and |,? or |, ?| ?/ ?)`?")
# What may stand between a file's name and lines that are surely its own.
_GAP = re.compile(
    r"(?:[\W_]|\b(?:at|on|around|near|see|specifically|file|starting)\b|[的の]){0,24}(?<![.;] )"
)
_BEFORE_A_PORT = re.compile(r"(?i)\b(?:ports?|listen\w*|binds?|serv\w+|address)\b[^.`]{0,20}`?$")
_AFTER_OUTPUT = re.compile(r"(?i)\b(?:the|its) (?:output|log|traceback|diff)\b[^.]{0,60}$")
_OF_A_LIBRARY = re.compile(r"/usr/|(?:.*/)?(?:site-packages|node_modules|lib/python[\d.]+)/")
_AFTER_A_URL = re.compile(r"://[^\s`]+` `?$")


class Cited(NamedTuple):
    """A citation, and where it stands in its text."""

    start: int  # in the text
    stop: int
    spans: list[Span]  # a chunk's is its id with the lines 0 to 0, and bare lines have no path
    # A citation is `likely` if it may be a port, and `foreign` if its lines may be of anything.
    certainty: Literal["sure", "likely", "foreign"] = "sure"


def citations_in(text: str, names: Names) -> list[Cited]:
    """Those that name lines or a chunk, and not a time, a URL or a host and port."""
    text = without_notes(text)
    found: list[Cited] = []
    finder = _Finder(text, names)
    for lines in _LINES.finditer(text):
        if lines["attached"]:
            found += finder.attached(lines, found[-1] if found else None)
        else:
            found += finder.worded(lines)
    for chunk in _CHUNK.finditer(text):
        if chunk["said"] or names.chunk(chunk["id"]):  # else it may be a commit, say
            found.append(Cited(*chunk.span(), [Span(chunk["id"], 0, 0)]))
    return sorted(found)


def is_chunk_id(span: Span) -> bool:
    return span[1:] == (0, 0) and bool(re.fullmatch(CHUNK_ID, span.path))


def starts_with_lines(text: str) -> bool:
    """As the rest of "`a.py`:12" and "`a.py` (line 12)" does."""
    return bool(_LINES.match(text.lstrip("*, (")))


class _Finder:
    def __init__(self, text: str, names: Names) -> None:
        self._text, self._names = text, names
        self._files: list[NamedFile] = list(files_in(text, names))
        self._stops = [file.stop for file in self._files]

    def attached(self, lines: re.Match[str], last: Cited | None) -> list[Cited]:
        """Lines after a colon or `#L`."""
        start, ranges = lines.start(), _ranges(lines["attached"])
        before = self._before(start)
        if last and _CONNECTOR.fullmatch(self._text, last.stop, start):  # "a.py:3 and :9"
            return [_cited(start, lines, last.spans[0].path)._replace(certainty=last.certainty)]
        if re.search(r"(?:^`?|[ (]`|\(|, )$", before[-2:]):
            if _BEFORE_A_PORT.search(before[-40:]):
                return []
            is_sure = ranges[0][0] != ranges[0][1] or lines[0][0] == "#"
            is_sure |= before.endswith(("(", "(`")) and not _looks_like_a_port(ranges[0][0])
            return [_cited(start, lines, "")._replace(certainty="sure" if is_sure else "likely")]
        if path := file_just_before(before, ranges[0][0], self._names):
            cited = _cited(start - len(before) + before.rindex(path), lines, path)
            is_foreign = _OF_A_LIBRARY.match(path) and not self._names.is_file(path)
            return [cited._replace(certainty="foreign") if is_foreign else cited]
        if lines[0][0] == "#" and "://" in before.rpartition(" ")[2]:
            return [_cited(start, lines, "")._replace(certainty="foreign")]
        return []

    def worded(self, lines: re.Match[str]) -> list[Cited]:
        """The file of "line 12" is the one that "of" names, or the one just before it."""
        if owned := list(self._owned(lines)):
            return owned
        owner = _OWNER.match(self._text, lines.end())
        cited = _cited(lines.start(), lines, self._file_before(lines.start()))
        is_owned = (
            owner and owner["how"] == "of" and not _PART_OF_CODE.match(self._text, owner.end())
        )
        is_linked = not cited.spans[0].path and _AFTER_A_URL.search(self._before(lines.start()))
        if is_owned or is_linked:
            return [cited._replace(certainty="foreign")]
        is_of_output = not cited.spans[0].path and _AFTER_OUTPUT.search(self._before(lines.start()))
        return [cited._replace(certainty="likely") if is_of_output else cited]

    def _owned(self, lines: re.Match[str] | None) -> Iterator[Cited]:
        """As in "lines 3-5 of a.py and 9 of b.py"."""
        while lines and (owner := _OWNER.match(self._text, lines.end())):
            word = WORD.match(self._text, owner.end())
            if not (word and (path := file_in(word, self._names))):
                return
            yield _cited(lines.start(), lines, path)
            lines = _NEXT_OWNED.match(self._text, word.end())

    def _file_before(self, start: int) -> str:
        earlier = bisect_right(self._stops, start)
        file = self._files[earlier - 1] if earlier else None
        return file.typed if file and _GAP.fullmatch(self._text, file.stop, start) else ""

    def _before(self, start: int) -> str:
        return self._text[max(start - limits.PATH_CHARS, 0) : start]


def _cited(start: int, lines: re.Match[str], path: str) -> Cited:
    numbers = next(filter(None, lines.groupdict().values()))
    return Cited(start, lines.end(), [Span(path, *each) for each in _ranges(numbers)])


def _ranges(numbers: str) -> list[tuple[int, int]]:
    """In "set on line 10 to 5" and "line 10 - 3 tries", the second number is no line."""
    found = ((int(a), int(b or a), dash) for a, dash, b in _RANGE.findall(numbers))
    return [(a, a if b < a and " " in dash else b) for a, b, dash in found]


def _looks_like_a_port(number: int) -> bool:
    return number in (80, 443) or number >= 3000
