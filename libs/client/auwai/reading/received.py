"""Finds lines in what a model received, however they were cut, filtered or encoded on the way."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from auwai.printable import escaped
from auwai.reading import matching
from auwai.reading.shell import Line

# As `read`, `cat -n` and `grep -n` number a line.
_NUMBER = re.compile(r"(?<!\d)(\d{1,9})[\t:-]")
_MOST_NUMBERS = 4  # on a line, since a path may hold some
_JSON_SYNTAX = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]|"')
_MOST_ENCODINGS = 2  # a script may print a tool's JSON as JSON


class Received:
    """The text that a model was given."""

    def __init__(self, output: str) -> None:
        self._forms = [output]
        while "\\n" in self._forms[-1] and len(self._forms) <= _MOST_ENCODINGS:
            self._forms.append(_JSON_SYNTAX.sub(_decoded, self._forms[-1]))

    def among(self, groups: Iterable[Iterable[Line]]) -> set[tuple[str, int]]:
        """The path and number of each line that is there, under its number or in a longer run."""
        numbered = {pair for form in self._forms for pair in _numbered(form)}
        expected = sorted({line for lines in groups for line in lines})
        found = {line for line in expected if (line.number, escaped(line.text).strip()) in numbered}
        rest = enumerate(line for line in expected if line not in found)
        by_run = groupby(rest, lambda pair: (pair[1].path, pair[1].number - pair[0]))
        runs = [[line for _, line in run] for _, run in by_run]
        for form in self._forms:
            found.update(matching.in_output(runs, form))
        return {(line.path, line.number) for line in found}


def _numbered(output: str) -> Iterator[tuple[int, str]]:
    lines = output.rstrip().split("\n")
    if lines[1:] and lines[-1].isdecimal() and "\t" in lines[-2]:
        lines[-1] += "\t"  # an empty last line, which the host has trimmed
    for line in lines:
        for number in islice(_NUMBER.finditer(line), _MOST_NUMBERS):
            yield int(number[1]), escaped(line[number.end() :].strip())


def _decoded(syntax: re.Match[str]) -> str:
    """The ends of a string become ends of lines. The output may be cut, so it cannot be parsed."""
    return "\n" if syntax[0] == '"' else str(json.loads(f'"{syntax[0]}"'))
