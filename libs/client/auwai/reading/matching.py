"""Which of the lines that should have been returned really were. Space at a line's end is free."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from auwai.reading.shell import Line

_TELLING_LINES = 3  # fewer may well be in the output of some other command by chance


class _Run(NamedTuple):
    length: int
    expected_at: int
    output_at: int


def in_place(expected: Sequence[Line], returned: Sequence[str]) -> list[Line]:
    """For a tool that numbers its lines. Once a file has shifted, blank lines agree by chance."""
    pairs = zip(expected, returned, strict=False)
    agreeing = groupby(pairs, lambda pair: _plain(pair[0].text) == _plain(pair[1]))
    runs = [(agrees, [line for line, _ in run]) for agrees, run in agreeing]
    kept = (run for agrees, run in runs if agrees and (len(runs) == 1 or _has_words(run)))
    return [line for run in kept for line in run]


def in_output(streams: Sequence[Sequence[Line]], output: str) -> list[Line]:
    """For a shell, whose output may be cut anywhere and hold that of other commands.

    Each line of the output pays for one line at most, so a file's twin earns nothing.
    """
    printed = [_plain(line) for line in output.strip("\n").split("\n")]
    candidates = []
    for stream in streams:
        # Agents trim an output, so the blank lines at either end go with the lines beside them.
        filled = [n for n, line in enumerate(stream) if _plain(line.text)]
        if not filled:
            continue
        first, stop = filled[0], filled[-1] + 1
        for run in _runs([_plain(line.text) for line in stream[first:stop]], printed):
            start = first + run.expected_at
            end = start + run.length
            candidates.append((run, stream[start * (start > first) : end if end < stop else None]))
    seen, spent = list[Line](), set[int]()
    for run, lines in sorted(candidates, key=lambda candidate: -candidate[0].length):
        places = range(run.output_at, run.output_at + run.length)
        if spent.isdisjoint(places):
            spent.update(places)
            seen += lines
    return seen


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").rstrip()


def _has_words(lines: Sequence[Line]) -> bool:
    return any(character.isalnum() for line in lines for character in line.text)


def _runs(expected: list[str], printed: list[str]) -> Iterator[_Run]:
    """The whole, wherever it is; or else the parts that can be placed without doubt."""
    whole, text = ("\n".join(["", *lines, ""]) for lines in (expected, printed))
    if (found := text.find(whole)) < 0:
        yield from _parts(expected, printed)
    line = counted = 0
    while found >= 0:
        line, counted = line + text.count("\n", counted, found), found
        yield _Run(len(expected), 0, line)
        found = text.find(whole, found + len(whole) - 1)


def _parts(expected: list[str], printed: list[str]) -> Iterator[_Run]:
    """Each grows from a line that the file has only once, or from the first line of both."""
    counts = Counter(expected)
    unique = {line: n for n, line in enumerate(expected) if line and counts[line] == 1}
    done = 0
    for at, line in enumerate(printed):
        source = 0 if at == 0 and line == expected[0] else unique.get(line)
        if at < done or source is None:
            continue
        shift, start, stop = source - at, at, at
        while start > max(done, -shift) and printed[start - 1] == expected[start - 1 + shift]:
            start -= 1
        limit = min(len(printed), len(expected) - shift)
        while stop < limit and printed[stop] == expected[stop + shift]:
            stop += 1
        is_an_end = start == shift == 0 or stop == len(printed) == len(expected) - shift
        if is_an_end or stop - start >= _TELLING_LINES:
            done = stop
            yield _Run(stop - start, start + shift, start)
