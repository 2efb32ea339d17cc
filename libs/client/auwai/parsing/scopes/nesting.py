"""The scopes of one file: which lies around each byte, and which of them binds a name there."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import cast

from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.marks import Mark
from auwai.parsing.scopes.summary import CODE_SCOPES, Scope, ScopeKind, Summary

_DEEPEST = 64


class Nesting:
    """Scopes by number, in the order of the file."""

    def __init__(self, marks: Iterable[Mark], rules: Rules) -> None:
        self._rules = rules
        self.scopes = Summary.empty().scopes
        self.marks: dict[int, Mark] = {}
        self.of_node: dict[int, int] = {}
        self.base_bytes: dict[int, list[range]] = {}  # a base is no member of its own heir
        self._visible_from: dict[tuple[int, str], int] = {}
        self._type_names: set[tuple[int, str]] = set()
        # From each of these bytes on, the innermost scope is the one at the same index.
        self._edges, self._owners = [0], [0]
        self._nest(sorted(marks, key=lambda it: (it.node.start_byte, -it.node.end_byte)))

    def _nest(self, marks: list[Mark]) -> None:
        opened: list[tuple[float, int]] = [(float("inf"), 0)]

        def close_before(byte: float) -> None:
            while opened[1:] and opened[-1][0] <= byte:
                self._edges.append(int(opened.pop()[0]))
                self._owners.append(opened[-1][1])

        for mark in marks:
            start, end = mark.node.byte_range
            close_before(start)
            if len(opened) < _DEEPEST:
                number = self.add(cast(ScopeKind, mark.label), opened[-1][1])
                self.marks[number], self.of_node[mark.node.id] = mark, number
                opened.append((end, number))
                self._edges.append(start)
                self._owners.append(number)
        close_before(float("inf"))

    def add(self, kind: ScopeKind, parent: int, name: str = "") -> int:
        self.scopes.append(Scope(kind, parent, name, {}, [], [], []))
        return len(self.scopes) - 1

    def at(self, byte: int) -> int:
        return self._owners[bisect_right(self._edges, byte) - 1]

    def outwards(self, number: int) -> Iterator[int]:
        while number >= 0:
            yield number
            number = self.scopes[number].parent

    def nearest(self, number: int, kinds: Iterable[str]) -> int:
        """That scope or the first around it that is of one of the kinds, or else the file."""
        return next((n for n in self.outwards(number) if self.scopes[n].kind in kinds), 0)

    def declare(self, number: int, name: str, visible_from: int, *, is_placeholder: bool) -> None:
        key = number, name
        self._visible_from[key] = min(visible_from, self._visible_from.get(key, visible_from))
        if is_placeholder:
            self._type_names.add(key)

    def binder_of(self, name: str, byte: int, *, is_called: bool) -> int:
        """The first scope that binds the name there, or that may inherit it. Else the file."""
        members, is_inside_code = self._rules.bare_members, False
        is_method = is_called and self._rules.overloads
        number = self.at(byte)
        while number > 0:
            scope, key = self.scopes[number], (number, name)
            is_bound = self._visible_from.get(key, byte + 1) <= byte
            if scope.kind in CODE_SCOPES:
                if is_bound and not is_method:
                    break
                is_inside_code = is_inside_code or scope.kind != "block"
            else:
                is_in_body = not any(byte in each for each in self.base_bytes.get(number, ()))
                is_direct = members == "body" and is_bound and not is_inside_code
                is_lexical = key in self._type_names or (is_bound and scope.kind == "namespace")
                if is_lexical or (is_in_body and (is_direct or members == "methods")):
                    break
            number = scope.parent
        return number
