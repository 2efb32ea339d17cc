"""Follows uses outwards from some definitions: to their callers, and to the callers of those."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.ledger import chunks, definitions
from auwai.ledger.definitions import Defined
from auwai.references.resolving.certainty import Certainty
from auwai.references.symbols import is_only_run, label_of
from auwai.references.tracing import Use
from auwai.references.uses import Usage

_MOST_FIRST, _MOST_FURTHER = 300, 60  # definitions that are followed at one depth
_LONGEST_HANDLER = 200  # lines


class Caller(NamedTuple):
    """A definition, or the top level of a file, with its lines that use another."""

    path: str
    lines: list[int]
    within: str | None
    certainty: Certainty
    depth: int  # 1 for a direct use
    via: str  # the definition that the first line uses


class Route(NamedTuple):
    """An HTTP route whose handler is, or reaches, a definition."""

    path: str
    start_line: int
    text: str


class Reach:
    """What reaches some definitions. Only resolved uses are followed further."""

    def __init__(self, usage: Usage) -> None:
        self._usage, self._ledger = usage, usage.codebase.ledger
        self._callers: dict[tuple[str, Defined | None, Certainty], Caller] = {}
        self._routes_in: dict[str, list[tuple[int, str]]] = {}
        self.routes: dict[Route, None] = {}
        self.unfollowed = 0

    @property
    def callers(self) -> list[Caller]:
        return list(self._callers.values())

    def follow(self, start: Sequence[Defined], removed: Sequence[Defined], depth: int) -> None:
        seen, level = {_identity(each) for each in start}, list(start)
        self._add_decorating(start)
        for at in range(1, depth + 1):
            most, reached = _MOST_FIRST if at == 1 else _MOST_FURTHER, list[Defined]()
            symbols = usable_symbols(level)
            self.unfollowed += len(symbols[most:])
            for symbol in symbols[:most]:
                uses = (use for use in self._usage.uses(symbol) if not use.is_import)
                reached += self._add(uses, symbol[0], at)
            for each in removed[:most] if at == 1 else ():
                reached += self._add(self._usage.stray_uses(each), each, at)
            self.unfollowed += len(removed[most:]) * (at == 1)
            level = [each for each in dict.fromkeys(reached) if _identity(each) not in seen]
            seen.update(map(_identity, level))
            self._add_decorating(level)

    def _add(self, uses: Iterable[Use], used: Defined, depth: int) -> list[Defined]:
        """Returns the definitions that surely use it."""
        reached = []
        for path, line, certainty, _ in uses:
            around = self._usage.within(path, line)
            if around and _identity(around) == _identity(used):
                continue
            if depth > 1 and certainty != "resolved":
                continue
            label = label_of(around) if around else None
            new = Caller(path, [], label, certainty, depth, label_of(used))
            caller = self._callers.setdefault((path, around, certainty), new)
            if caller.depth == depth and line not in caller.lines:
                caller.lines.append(line)
            if certainty == "resolved":
                self._add_route_around(path, line)
                reached += [around] if around else []
        return reached

    def _routes(self, path: str) -> list[tuple[int, str]]:
        if path not in self._routes_in:
            self._routes_in[path] = definitions.routes_in(self._ledger, path)
        return self._routes_in[path]

    def _add_decorating(self, handlers: Iterable[Defined]) -> None:
        for each in handlers:
            for line, text in self._routes(each.path):
                if line <= each.start_line and self._usage.within(each.path, line) == each:
                    self.routes[Route(each.path, line, text)] = None

    def _add_route_around(self, path: str, line: int) -> None:
        """A route's statement names its handler or holds it, on its own line or indented below."""
        for start, text in [
            it for it in self._routes(path) if 0 <= line - it[0] < _LONGEST_HANDLER
        ][-1:]:
            first, *rest = chunks.lines_at(self._ledger, Span(path, start, line))
            is_argument = first.lstrip()[:1] in "\"'`"  # the handler is then the next one
            least = _indent(first) + (not is_argument)
            if all(_indent(each) >= least for each in rest if each.strip()):
                self.routes[Route(path, start, text)] = None


def _identity(defined: Defined) -> tuple[str, str]:
    return defined.path, label_of(defined)


def usable_symbols(defined: Iterable[Defined]) -> list[list[Defined]]:
    """Those that code can use, with overloads together."""
    grouped: dict[tuple[str, str], list[Defined]] = {}
    for each in defined:
        if each.kind != "module" and not is_only_run(each):
            grouped.setdefault(_identity(each), []).append(each)
    return list(grouped.values())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
