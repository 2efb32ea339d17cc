"""Faults to plant in an answer. The places are found in its text, not by the parser under test."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

NAMES_LINES = re.compile(r"(?i)\blines? \d|\.[a-z]{1,4}:\d")

_FENCE = re.compile(r"(?ms)^ *```(?P<info>[^\n]*)\n(?P<code>.*?)^ *```")
_SENTENCE = re.compile(r"(?:[^.\n]|\.(?=\S))+")
_INLINE = re.compile(r"`([^`\n]+)`")
_STEM = r"[\w-]+(?=\.[a-z]{1,4}\b"
_CITED_FILE = re.compile(
    rf"({_STEM}(?::\d|`?,? \(?(?:at )?lines? \d)))"
    rf"|\blines? [\d-]+ (?:in|of) `?[\w./]*?({_STEM}(?![\w.])))"
)
_LINES = re.compile(r"(?i)(?:\blines? |\.[a-z]{1,4}:)((\d+)(?:-(\d+))?)")
_CALLED = re.compile(r"(\w+)\(")
_STATEMENT = re.compile(r"(?:return|raise|throw|if) .*|.* =?= .*|[\w.]+\(.+\);?")
_OPPOSITES = {" == ": " != ", " != ": " == ", " is not ": " is ", " is ": " is not ", "not ": ""}
_OPPOSITES |= {"True": "False", "False": "True", " and ": " or ", " or ": " and "}
_FAR = 50  # lines past the end


class Facts(NamedTuple):
    """What a fault needs to know of the code."""

    code: str  # of every file
    length_at: Callable[[int], int]  # of the file in which the answer cites that line


def invented_file(answer: str, _: Facts) -> Iterator[str]:
    for sentence in _citing(answer):
        for found in _CITED_FILE.finditer(answer, *sentence):
            stem = 1 if found[1] else 2
            yield _replaced(answer, found.span(stem), f"{found[stem]}_registry")


def lines_past_the_end(answer: str, facts: Facts) -> Iterator[str]:
    for sentence in _citing(answer):
        for found in _LINES.finditer(answer, *sentence):
            first = facts.length_at(int(found[2])) + _FAR
            rest = f"-{first + int(found[3]) - int(found[2])}" if found[3] else ""
            yield _replaced(answer, found.span(1), f"{first}{rest}")


def altered_statement(answer: str, facts: Facts) -> Iterator[str]:
    """A statement that was copied from the code gets its opposite, or another last operand."""
    for start, stop in _quoted(answer):
        code = answer[start:stop]
        if _STATEMENT.fullmatch(code) and code in facts.code:
            swaps = (code.replace(old, new, 1) for old, new in _OPPOSITES.items() if old in code)
            altered = next(swaps, re.sub(r"\w+(?=\W*$)", "result", code))
            if altered not in facts.code:
                yield _replaced(answer, (start, stop), altered)


def invented_call(answer: str, facts: Facts) -> Iterator[str]:
    for place in _quoted(answer):
        if (found := _CALLED.search(answer, *place)) and found[0] in facts.code:
            yield _replaced(answer, found.span(1), f"{found[1].strip('_')}_checked")


FAULTS = {
    "invented file": invented_file,
    "lines past the end": lines_past_the_end,
    "altered statement": altered_statement,
    "invented call": invented_call,
}


def _citing(answer: str) -> list[tuple[int, int]]:
    """The sentences that name lines."""
    prose = _FENCE.sub(lambda block: "\n" * len(block[0]), answer)
    return [each.span() for each in _SENTENCE.finditer(prose) if NAMES_LINES.search(each[0])]


def _quoted(answer: str) -> Iterator[tuple[int, int]]:
    """The inline code of those sentences, and each line of a block that one of them leads into."""
    sentences = _citing(answer)
    for sentence in sentences:
        yield from (code.span(1) for code in _INLINE.finditer(answer, *sentence))
    ends = {len(answer[:stop].rstrip()) for _, stop in sentences}
    for block in _FENCE.finditer(answer):
        if len(answer[: block.start()].rstrip()) in ends or re.match(r"\d+:\d+:", block["info"]):
            lines = re.compile(r"(?m)^ *(?!#|//)(\S.*?)(?: +(?:#|//) .*)?$")
            yield from (line.span(1) for line in lines.finditer(answer, *block.span("code")))


def _replaced(text: str, place: tuple[int, int], new: str) -> str:
    return text[: place[0]] + new + text[place[1] :]
