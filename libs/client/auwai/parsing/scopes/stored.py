"""A summary as text, with a line for each part, so that only what is looked at gets decoded."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from auwai.parsing.scopes.summary import TYPE_SCOPES, Expression, Scope, Site, Summary

T = TypeVar("T")

_SECTION = "\n\n"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


def encoded(summary: Summary) -> str:
    types: dict[str, list[int]] = {}
    for number, scope in enumerate(summary.scopes):
        if scope.name and scope.kind in TYPE_SCOPES:
            types.setdefault(scope.name, []).append(number)
    sections = (
        [_encode([summary.package, summary.renamings, types])],
        map(_encode, summary.scopes),
        (f"[{','.join(map(_operand, each))}]" for each in summary.expressions),
        (f"\t{_encode(name)}{_encode(sites)}" for name, sites in summary.sites.items()),
    )
    return _SECTION.join(map("\n".join, sections))


def _operand(value: int | str) -> str:
    return _encode(value) if isinstance(value, str) else str(value)


class _Rows(dict[int, T]):
    def __init__(self, text: str, make: Callable[[Any], T]) -> None:
        self.lines, self._make = text.split("\n"), make

    def __missing__(self, number: int) -> T:
        row = self[number] = self._make(_decode(self.lines[number])[0])
        return row


class StoredSummary:
    """A `Summary`, for reading."""

    def __init__(self, text: str) -> None:
        head, scopes, expressions, self._sites = text.split(_SECTION)
        self.package: str
        self.renamings: dict[str, list[tuple[str, int]]]
        self.types: dict[str, list[int]]  # the scopes of each name that are types or parts of one
        self.package, self.renamings, self.types = _decode(head)[0]
        self.scopes = _Rows(scopes, Scope._make)
        self.expressions = _Rows[Expression](expressions, list)

    def sites_of(self, name: str) -> list[Site]:
        start = self._sites.find(key := f"\t{_encode(name)}")
        sites: list[Site] = _decode(self._sites, start + len(key))[0] if start >= 0 else []
        return sites

    def all_sites(self) -> Iterator[tuple[str, list[Site]]]:
        for line in self._sites.split("\n") if self._sites else ():
            name, end = _decode(line, 1)
            yield name, _decode(line, end)[0]

    def binders_of(self, name: str) -> list[int]:
        """The scopes that bind a name."""
        key = f"{_encode(name)}:"
        return [number for number, line in enumerate(self.scopes.lines) if key in line]
