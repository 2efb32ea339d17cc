"""Which lines a shell command would print, if it only picks them out of files.

This says where to look, and no more: a line is credited only if it is in the output too.
"""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

_LONGEST_COMMAND, _LONGEST_SCRIPT = 10_000, 200_000
_SEARCHES = re.compile(r"\b(?:[ef]?grep|rg|ag|ack)\b")
_MAY_MATTER = re.compile(rf"auwai|<<|{_SEARCHES.pattern}")
_HERE_DOCUMENT = re.compile(
    r"""(?ms)\b(?P<line>(?:cat|tee)\b[^\n]{0,300}?<<-? ?["']?(?P<end>\w++)[^\n]*+)\n"""
    r"(?P<text>.*?)(?:^(?P=end)$|\Z)"
)
_TARGET = re.compile(r"""(?:>|\btee(?: -a)? ) *["']?([^\s"'<>&|;]+)""")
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


class Search(NamedTuple):
    """A command that searches files."""

    folder: str  # where the `cd` commands before it lead
    names: list[str]  # its arguments, any of which may be a file that it searched


def may_matter(command: str) -> bool:
    """Whether the command may show, write or send any lines. Most do not."""
    return bool(_MAY_MATTER.search(command) or pipelines(command))


def searches(command: str) -> list[Search]:
    found, folder = [], ""
    for statement in _split(_words(command) if _SEARCHES.search(command) else [], _is_separator):
        if statement[0] == "cd" and statement[1:]:
            folder = os.path.join(folder, statement[1])  # noqa: PTH118 (pathlib is slow to import)
        elif statement[0] in ("bash", "sh", "zsh") and statement[1:2] in (["-c"], ["-lc"]):
            found += searches(statement[-1])
        elif any(map(_SEARCHES.fullmatch, statement)):
            found.append(Search(folder, [word for word in statement if not word.startswith("-")]))
    return found


def here_documents(command: str) -> list[tuple[str, str]]:
    """The file and the text of each `cat > FILE <<END`."""
    found = _HERE_DOCUMENT.finditer(command[:_LONGEST_SCRIPT])
    targets = ((_TARGET.search(each["line"]), each["text"]) for each in found)
    return [(target[1], text) for target, text in targets if target]


def pipelines(command: str) -> list[Pipeline]:
    return list(_pipelines(_words(command))) if _NAMES_A_VIEWER.search(command) else []


def _words(command: str) -> list[str]:
    if len(command) > _LONGEST_COMMAND or "<<" in command:
        return []
    plain = _ERRORS_REDIRECTED.sub("", command.replace("\\\n", ""))
    lexer = shlex.shlex(plain, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        return list(lexer)
    except ValueError:
        return []


def _is_separator(word: str) -> bool:
    return bool(_SEPARATOR.fullmatch(word))


def _pipelines(words: list[str]) -> Iterator[Pipeline]:
    folder = ""
    for statement in _split(words, _is_separator):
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
