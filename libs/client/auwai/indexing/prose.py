"""The structure of files that have no grammar: headings, and the keys of config files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

_MARKDOWN = (".md", ".markdown", ".mdx")
_UNDERLINED = (*_MARKDOWN, ".rst", ".txt", "")
_CONFIG = (".toml", ".ini", ".cfg", ".yaml", ".yml", ".json")

_HASHES = re.compile(r"(#{1,6}) +(\S.*)")
_FENCE = re.compile(r" {0,3}(```+|~~~+)")
_UNDERLINE = re.compile(r"""([=~^"*+-])\1{2,}""")
_SECTION = re.compile(r"\[\[?([\w.: -]{1,80})\]\]?")
_TOP_KEY = re.compile(r'([A-Za-z_][\w.-]{0,79}) ?[:=]|(?: {0,2}|\t)"([\w.@/-]{1,80})":')


class Heading(NamedTuple):
    row: int
    level: int
    title: str


def headings(path: str, lines: Sequence[str]) -> list[Heading]:
    suffix = Path(path).suffix.lower()
    if suffix in _CONFIG:
        return list(_keys(lines))
    if suffix in _UNDERLINED:
        return list(_titles(lines, markdown=suffix in _MARKDOWN))
    return []


def _keys(lines: Sequence[str]) -> Iterator[Heading]:
    in_section = False
    for row, line in enumerate(lines):
        if section := _SECTION.fullmatch(line.rstrip()):
            in_section = True
            yield Heading(row, 1, section[1])
        elif not in_section and (key := _TOP_KEY.match(line)):
            yield Heading(row, 1, key[1] or key[2])


def _titles(lines: Sequence[str], *, markdown: bool) -> Iterator[Heading]:
    fence = ""
    for row, line in enumerate(lines):
        mark = _FENCE.match(line) if markdown else None
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif mark:
            fence = mark[1]
        elif markdown and (hashes := _HASHES.match(line)):
            yield Heading(row, len(hashes[1]), hashes[2].rstrip("# "))
        elif line[:1].strip() and _is_underlined(lines, row):
            yield Heading(row, 1 if lines[row + 1][0] == "=" else 2, line.strip())


def _is_underlined(lines: Sequence[str], row: int) -> bool:
    above = lines[row - 1].strip() if row else ""
    below = lines[row + 1].rstrip() if row + 1 < len(lines) else ""
    return (
        above in ("", below)
        and len(below) >= len(lines[row].rstrip())
        and bool(_UNDERLINE.fullmatch(below))
    )
