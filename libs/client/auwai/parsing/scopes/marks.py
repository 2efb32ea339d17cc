"""Sorts what a language's scope query captures. `queries/scopes/README.md` lists the captures."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from auwai.parsing.nodes import Captures

_EXPRESSIONS = frozenset(
    """ref label property member call either literal tuple generic element unknown self super import
    qualifier""".split()  # noqa: SIM905
)
_BINDERS = frozenset({"name", "bind", "field", "alias", "export", "placeholder"})
_PLAIN = frozenset({"base", "return", "package", "package.part", "getter", "constructor"})


class Mark(NamedTuple):
    """What a pattern says that a node is, with the pattern's other captures."""

    label: str
    node: Node
    captures: Captures
    pattern: int


class Marks:
    """The marks of one file. A node is at most one expression, and the later pattern wins."""

    def __init__(self, matches: Iterable[tuple[int, Captures]]) -> None:
        self.expressions: dict[int, Mark] = {}  # these three are by the node's id
        self.scopes: dict[int, Mark] = {}
        self.binders: dict[tuple[int, str, int], Mark] = {}
        self.wildcards: list[Captures] = []
        self.plain: Captures = defaultdict(list)
        for pattern, captures in matches:
            for label, nodes in captures.items():
                if label in _EXPRESSIONS:
                    self._add_expression(Mark(label, nodes[0], captures, pattern))
                elif label in _BINDERS:
                    place = captures["in"][0].id if "in" in captures else "setter" in captures
                    key = nodes[0].id, label, place
                    earlier = self.binders.get(key)
                    self.binders[key] = _merged(earlier, Mark(label, nodes[0], captures, pattern))
                elif label in _PLAIN:
                    self.plain[label] += nodes
                elif label.startswith("scope."):
                    mark = Mark(label.removeprefix("scope."), nodes[0], captures, pattern)
                    self.scopes[mark.node.id] = _merged(self.scopes.get(mark.node.id), mark)
                elif label == "wildcard":
                    self.wildcards.append(captures)

    def _add_expression(self, mark: Mark) -> None:
        earlier = self.expressions.setdefault(mark.node.id, mark)
        if earlier is mark:
            return
        if earlier.label == mark.label == "either":
            earlier.captures["option"] = earlier.captures["option"] + mark.captures["option"]
        elif earlier.pattern < mark.pattern:
            self.expressions[mark.node.id] = mark


def _merged(earlier: Mark | None, mark: Mark) -> Mark:
    """Several patterns may each have seen a part."""
    if earlier is None:
        return mark
    first, last = (earlier, mark) if earlier.pattern <= mark.pattern else (mark, earlier)
    return last._replace(captures=first.captures | last.captures)


def parts_of(node: Node) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]
