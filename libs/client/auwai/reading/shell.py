"""Which lines a shell command would print, if it only picks them out of files.

This says where to look, and no more: a line is credited only if it is in the output too.
"""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

_LONGEST_COMMAND = 10_000
_NAMES_A_VIEWER = re.compile(r"\b(?:cat|head|tail|sed|nl)\s")
_ERRORS_REDIRECTED = re.compile(r"(?<=\s)2>\s*(?:&1|/dev/null)")
_SEPARATOR = re.compile(r"[;\n]+|&&\n*|\|\|\n*")
_COUNT = re.compile(r"(?:-n ?|--lines[= ]|-)(?P<sign>[+-]?)(?P<count>\d{1,9})")
_PRINT = re.compile(r"\s*(\d{1,9})\s*(?:,\s*(\$|\+?\d{1,9}))?\s*p\s*")
_QUIT = re.compile(r"\s*(?:\d+q)?\s*")


class Line(NamedTuple):
    """One line of a file."""

    path: str
    number: int
    text: str


Filter = Callable[[list[Line]], list[Line]]


class Pipeline(NamedTuple):
    """Commands that pick lines out of some files."""

    folder: str  # where the `cd` commands before it lead
    files: list[str]  # names or globs
    filters: list[Filter]
    each: bool  # the filters apply to each file, and not to all of them as one text


def pipelines(command: str) -> list[Pipeline]:
    if len(command) > _LONGEST_COMMAND or "<<" in command or not _NAMES_A_VIEWER.search(command):
        return []
    plain = _ERRORS_REDIRECTED.sub("", command.replace("\\\n", ""))
    lexer = shlex.shlex(plain, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        return list(_pipelines(list(lexer)))
    except ValueError:
        return []


def _pipelines(words: list[str]) -> Iterator[Pipeline]:
    folder = ""
    for statement in _split(words, lambda word: bool(_SEPARATOR.fullmatch(word))):
        match statement:
            case ["cd", target]:
                folder = os.path.join(folder, target)  # noqa: PTH118 (pathlib is slow to import)
            case ["bash" | "sh" | "zsh", "-c" | "-lc", script]:
                yield from (each for each in pipelines(script) if not folder)
            case _ if not any(">" in word or word in ("&", "(", ")") for word in statement):
                stages = [_stage(*stage) for stage in _split(statement, "|".__eq__)]
                known = [stage for stage in stages if stage]
                if known == stages != [] and known[0][1] and not any(f for _, f in known[1:]):
                    each = statement[0].endswith(("head", "tail"))
                    yield Pipeline(folder, known[0][1], [pick for pick, _ in known], each)


def _split(words: list[str], is_separator: Callable[[str], bool]) -> list[list[str]]:
    return [list(group) for separates, group in groupby(words, is_separator) if not separates]


def _stage(program: str, *words: str) -> tuple[Filter, list[str]] | None:
    """What one command of a pipeline does to its lines, and the files that it takes them from."""
    program = program.rpartition("/")[2]
    flags, operands = list[str](), list[str]()
    rest = (word for word in words if word not in ("<", "--"))
    for word in rest:
        if word in ("-n", "--lines", "-b") and program in ("head", "tail", "nl"):
            word = f"{word} {next(rest, '')}"
        (flags if word.startswith("-") else operands).append(word)
    pick: Filter | None = None
    match program, flags:
        case "cat", []:
            pick = list
        case ("cat", ["-n" | "--number"]) | ("nl", ["-ba" | "-b a"]):
            pick = _numbered
        case "head" | "tail", [] | [_]:
            pick = _end(program, flags[0] if flags else "-10")
        case "sed", ["-n" | "-ne" | "--quiet", *more] if set(more) <= {"-e"}:
            scripts = max(len(more), 1)
            pick, operands = _ranges(";".join(operands[:scripts])), operands[scripts:]
    return (pick, operands) if pick else None


def _numbered(lines: list[Line]) -> list[Line]:
    return [line._replace(text=f"{n:6}\t{line.text}") for n, line in enumerate(lines, 1)]


def _end(program: str, flag: str) -> Filter | None:
    if not (given := _COUNT.fullmatch(flag)) or not (count := int(given["count"])):
        return None
    if program == "head":
        part = slice(-count if given["sign"] == "-" else count)
    else:
        part = slice(count - 1 if given["sign"] == "+" else -count, None)
    return lambda lines: lines[part]


def _ranges(script: str) -> Filter | None:
    parts = []
    for piece in script.split(";"):
        if printing := _PRINT.fullmatch(piece):
            first, last = int(printing[1]), printing[2] or printing[1]
            stop = None if last == "$" else max(int(last) + first * last.startswith("+"), first)
            parts.append(slice(max(first - 1, 0), stop))
        elif not _QUIT.fullmatch(piece):
            return None

    def chosen(lines: list[Line]) -> list[Line]:
        return [lines[n] for n in sorted(n for part in parts for n in range(len(lines))[part])]

    return chosen
