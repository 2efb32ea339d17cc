"""The outline of a file that has no grammar: headings, sections, statements or build stages."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auwai.parsing import sql
from auwai.parsing.occurrences import todos
from auwai.parsing.outline import LONGEST_NAME, Definition, Outline

_MARKDOWN = (".md", ".markdown", ".mdx")
_UNDERLINED = (".rst", ".txt")
_INI = (".ini", ".cfg")
_DOCKERFILE = re.compile(r"(?:.*\.)?(?:docker|container)file(?:\.[\w-]+)?")

_HASHES = re.compile(r"(#{1,6})[ \t]+\S")
_FENCE = re.compile(r" {0,3}(```+|~~~+)")
_UNDERLINE = re.compile(r"""([=~^"*+-])\1{2,}""")
_SECTION = re.compile(r"\[([\w.: -]{1,80})\]\s*$")
_STAGE = re.compile(r"(?i)\s*FROM\s+(?:--\S+\s+)?(\S+)(?:\s+AS\s+(\S+))?\s*$")
_SETTING = re.compile(r"(?i)\s*(?:ARG|ENV)\s+([A-Z_]\w*)(=?)")
_ASSIGNED = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"?|'[^']*'?|(?<!\S)([A-Za-z_]\w*)=""")
_KEY = re.compile(r"""( *)(["']?)([\w$/.][^"'#]{0,200}?)\2:(?: |$)""")
_CREATE = re.compile(
    rf"""\s*create\s+(?:(?:or\s+replace|unique|temp|temporary|unlogged|materialized|virtual)\s+)*
        (table|view|index|function|procedure|trigger|type|sequence)\s+
        (?:concurrently\s+)?+(?:if\s+not\s+exists\s+)?+(?!on\b)({sql.NAME})""",
    re.VERBOSE | re.IGNORECASE,
)


class _Heading(NamedTuple):
    row: int
    level: int
    kind: str
    title: str


def outline(path: str, lines: Sequence[str], *, with_parser: bool) -> Outline:
    name = path.rpartition("/")[2].lower()
    if name.endswith(".sql"):
        return _sql(lines)
    if name.endswith(_MARKDOWN):
        headings = _markdown_headings(name, lines) if with_parser else []
        return _under(headings, lines)._replace(boundaries=_frozen_markdown_cuts(lines))
    if name.endswith(_UNDERLINED):
        return _under(_underlined_headings(lines), lines)
    if _DOCKERFILE.fullmatch(name):
        return _dockerfile(lines)
    if name.endswith(_INI):
        sections = _matching(_SECTION, lines)
        return _under([_Heading(row, 1, "section", found[1]) for row, found in sections], lines)
    return _under([] if "." in name else _underlined_headings(lines), lines)


def keys_by_indent(lines: Sequence[str]) -> Outline:
    """The top-level keys of YAML, and the keys directly inside them."""
    headings, members = [], []
    inside: str | None = None  # the indent of the keys directly inside the last heading
    is_opening = False
    for row, line in enumerate(lines):
        found = _KEY.match(line)
        if found and not found[1]:
            headings.append(_Heading(row, 1, "key", found[3]))
            inside, is_opening = None, _is_blank(line[found.end() :])
        elif not _is_blank(line):
            if is_opening:
                inside, is_opening = found[1] if found else None, False
            if found and found[1] == inside:
                members.append(("member", row, found[3]))
    return _under(headings, lines, members)


def _is_blank(yaml: str) -> bool:
    return yaml.lstrip()[:1] in ("", "#")


def _matching(pattern: re.Pattern[str], lines: Sequence[str]) -> list[tuple[int, re.Match[str]]]:
    return [(row, found) for row, found in enumerate(map(pattern.match, lines)) if found]


def _under(
    headings: list[_Heading], lines: Sequence[str], occurrences: Sequence[tuple[str, int, str]] = ()
) -> Outline:
    """Each heading rules the lines up to the next."""
    starts = [heading.row for heading in headings]
    definitions = [
        Definition(kind, title[:LONGEST_NAME], "", "", row, range(row, stop))
        for (row, _, kind, title), stop in zip(headings, [*starts[1:], len(lines)], strict=False)
    ]
    owners = [None, *definitions]
    occurrences = [*occurrences, *(("todo", row, text) for row, text in todos(list(lines), 0))]
    return Outline(
        definitions,
        [(kind, text, row, owners[bisect_right(starts, row)]) for kind, row, text in occurrences],
        boundaries=[(heading.level, heading.row) for heading in headings],
    )


def _sql(lines: Sequence[str]) -> Outline:
    ends = [row + 1 for row, line in enumerate(lines) if line.rstrip().endswith(";")]
    definitions = []
    for row, found in _matching(_CREATE, lines):
        kind = found[1].lower().replace("procedure", "function")
        stop = next(iter(ends[(at := bisect_right(ends, row)) : at + 1]), len(lines))
        definitions.append(Definition(kind, sql.unquoted(found[2]), "", "", row, range(row, stop)))
    defined = {(each.row, each.name) for each in definitions}
    used = [place for place in sql.tables("\n".join(lines)) if place not in defined]
    occurrences = _under([], lines, [("table", row, table) for row, table in used]).occurrences
    return Outline(definitions, occurrences, boundaries=[(0, row) for row in ends])


def _dockerfile(lines: Sequence[str]) -> Outline:
    stages = _matching(_STAGE, lines)
    occurrences = [("import", row, found[1]) for row, found in stages]
    occurrences += [("env", row, name) for row, name in _settings(lines)]
    return _under(
        [_Heading(row, 1, "stage", at[2] or at[1]) for row, at in stages], lines, occurrences
    )


def _settings(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """`ENV A=1 B=2` names two, and may run on over lines. `ENV A 1 B=2` names one."""
    is_list = False
    for row, line in enumerate(lines):
        if not is_list and (found := _SETTING.match(line)):
            is_list = bool(found[2])
            yield row, found[1]
        if is_list and not line.lstrip().startswith("#"):
            yield from ((row, name) for name in _ASSIGNED.findall(line) if name)
            is_list = line.rstrip().endswith("\\")


def _markdown_headings(name: str, lines: Sequence[str]) -> list[_Heading]:
    from auwai.parsing import markdown  # its parser is slow to load

    found = markdown.headings(lines, is_mdx=name.endswith(".mdx"))
    return [_Heading(row, 1, "section", title) for row, title in found]


def _frozen_markdown_cuts(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The depth and row of each place where a large Markdown file may be cut.

    These rows only resemble headings, and must not be corrected: chunk ids depend on them, and
    every release with the same `CHUNKER_VERSION` has to agree on those.
    """
    has_front_matter = lines[0] == "---" and "---" in lines[1:]
    fence, first = "", lines.index("---", 1) + 1 if has_front_matter else 0
    for row, line in enumerate(lines[first:], first):
        mark = _FENCE.match(line)
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif mark:
            fence = mark[1]
        elif hashes := _HASHES.match(line):
            yield len(hashes[1]), row
        elif level := _underline_level(lines, row):
            yield level, row


def _underlined_headings(lines: Sequence[str]) -> list[_Heading]:
    return [
        _Heading(row, level, "section", line.strip())
        for row, line in enumerate(lines)
        if (level := _underline_level(lines, row))
    ]


def _underline_level(lines: Sequence[str], row: int) -> int:
    """0 if the row is no underlined heading. Chunk ids depend on this, in Markdown too."""
    if not (lines[row][:1].strip() and _is_underlined(lines, row)):
        return 0
    return 1 if lines[row + 1][0] == "=" else 2


def _is_underlined(lines: Sequence[str], row: int) -> bool:
    above = lines[row - 1].strip() if row else ""
    below = lines[row + 1].rstrip() if row + 1 < len(lines) else ""
    return (
        above in ("", below)
        and len(below) >= len(lines[row].rstrip())
        and bool(_UNDERLINE.fullmatch(below))
    )
