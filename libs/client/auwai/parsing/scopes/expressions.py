"""Turns nodes into a summary's expressions. Equal expressions share a number."""

from collections.abc import Sequence

from tree_sitter import Node

from auwai.parsing.nodes import Captures, Source
from auwai.parsing.scopes.marks import Mark, Marks, parts_of
from auwai.parsing.scopes.nesting import Nesting
from auwai.parsing.scopes.summary import ANY_ARITY, ANY_ITEM, NOT_CALLED, UNKNOWN, Expression

_DEEPEST = 80
_MOST_ITEMS = 8


class Expressions:
    """The table of a file's expressions."""

    def __init__(self, source: Source, marks: Marks, nesting: Nesting) -> None:
        self._source, self._marks, self._nesting = source, marks.expressions, nesting
        self.table: list[Expression] = [["unknown"]]
        self._numbers: dict[tuple[object, ...], int] = {("unknown",): UNKNOWN}
        self._of_node: dict[int, int] = {}
        self._depth = 0
        self._arities = {
            mark.captures["callee"][0].id: _arity(mark.captures)
            for mark in marks.expressions.values()
            if mark.label == "call"
        }

    def add(self, *expression: object) -> int:
        number = self._numbers.setdefault(expression, len(self.table))
        if number == len(self.table):
            self.table.append(list(expression))
        return number

    def of(self, node: Node) -> int:
        number = self._of_node.get(node.id)
        if number is None:
            if self._depth >= _DEEPEST:
                return UNKNOWN
            self._depth += 1
            number = self._of_node[node.id] = self._build(node)
            self._depth -= 1
        return number

    def named(self, node: Node) -> int:
        """The node as a name, to be looked up where it stands."""
        name, arity = self._source.name(node), self._arities.get(node.id, NOT_CALLED)
        scope = self._nesting.binder_of(name, node.start_byte, is_called=arity != NOT_CALLED)
        return self.add("name", scope, name, arity)

    def imported(self, path: Node, taken: Sequence[Node] = ()) -> int:
        """A path may end with the name that is taken from it."""
        written = self._source.name(path)
        is_whole = taken and taken[0].end_byte == path.end_byte
        return self.add("import", written.rpartition(".")[0] if is_whole else written)

    def root(self, number: int) -> Expression:
        """What a chain of members starts with."""
        while self.table[number][0] == "member":
            number = self.table[number][1]
        return self.table[number]

    def _build(self, node: Node) -> int:
        if mark := self._marks.get(node.id):
            return self._marked(mark)
        if scope := self._nesting.of_node.get(node.id):
            return self.add("scope", scope)
        # Brackets, `await`, a pointer, an annotation: what wraps one thing stands for it.
        return self.of(node.named_children[0]) if node.named_child_count == 1 else UNKNOWN

    def _marked(self, mark: Mark) -> int:
        label, node, captures, _ = mark
        match label:
            case "ref" if "dotted" in captures:
                return self._dotted(node)
            case "ref":
                return self.named(node)
            case "member":
                return self.of(captures["property"][0])
            case "property":
                name = self._source.name(node) + "=" * ("setter" in captures)
                called = captures.get("member", [node])[0]
                arity = self._arities.get(
                    called.id, ANY_ARITY if "method" in captures else NOT_CALLED
                )
                owner = self.of(captures["object"][0]) if "object" in captures else UNKNOWN
                return self.add("member", owner, name, arity)
            case "call":
                return self.add("call", self.of(captures["callee"][0]), _arity(captures))
            case "either":
                return self.add("either", *self._each(captures["option"]))
            case "literal":
                return self.add("literal", *self._each(captures.get("item", [])))
            case "tuple":
                items = self._each(parts_of(node))
                return items[0] if len(items) == 1 else self.add("tuple", *items)
            case "generic":
                given = captures.get("item") or parts_of(captures["arguments"][0])
                return self.add("generic", self.of(captures["of"][0]), *self._each(given))
            case "element":
                return self.add("item", self.of(captures["of"][0]), ANY_ITEM)
            case "self" | "super":
                return self.add(label, self._nesting.at(node.start_byte))
            case "import":
                return self.imported(captures["path"][0])
            case "qualifier":
                last = captures.get("of", [node])[0]
                return self.add("qualifier", self.named(last), self._source.name(node))
        return UNKNOWN

    def _dotted(self, node: Node) -> int:
        """One token such as `Shop.Order`, as a name and its members."""
        first, *members = self._source.name(node).split(".")
        scope = self._nesting.binder_of(first, node.start_byte, is_called=False)
        number = self.add("name", scope, first, NOT_CALLED)
        for name in members:
            number = self.add("member", number, name, NOT_CALLED)
        return number

    def _each(self, nodes: list[Node]) -> list[int]:
        return [self.of(node) for node in nodes[:_MOST_ITEMS]]


def _arity(call: Captures) -> int:
    return len(parts_of(call["arguments"][0])) if "arguments" in call else 0
