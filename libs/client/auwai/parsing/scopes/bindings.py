"""Puts each name that a file binds into its scope, with the expression of its value or type."""

import re
from collections import defaultdict

from tree_sitter import Node

from auwai.parsing.nodes import Source
from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.expressions import Expressions
from auwai.parsing.scopes.marks import Mark, Marks, parts_of
from auwai.parsing.scopes.nesting import Nesting
from auwai.parsing.scopes.summary import (
    ANY_ITEM,
    CALL_SIGNATURE,
    DEFAULT_EXPORT,
    EXPORTED,
    NOT_CALLED,
    TYPE_SCOPES,
    UNKNOWN,
    WHOLE_EXPORT,
    BindingKind,
    Site,
)

_VERSION = re.compile(r"v\d+")
_MOST_BINDINGS = 32  # of one name in one scope, other than definitions


class Bindings:
    """Fills the scopes. All names are declared first, since any value may use any of them."""

    def __init__(
        self, source: Source, marks: Marks, nesting: Nesting, found: Expressions, rules: Rules
    ) -> None:
        self._source, self._nesting, self._found, self._rules = source, nesting, found, rules
        self._getters = {node.id for node in marks.plain["getter"]}
        self._constructors = {node.id for node in marks.plain["constructor"]}
        self._extensions: dict[str, int] = {}
        self._placeholders: dict[int, int] = defaultdict(int)
        self.import_sites: list[tuple[str, Site]] = []
        self.renamings: dict[str, list[tuple[str, int]]] = defaultdict(list)
        self.expected: dict[int, int] = {}  # the declared type of each value that has one, by node
        self.types: dict[int, int] = {}  # that of each name, by its first byte
        self.untyped: dict[int, tuple[int, str]] = {}  # the scope and name of those without a value
        defined = {key for key, label, _ in marks.binders if label == "name"}
        self._declaring = {key for key, label, _ in marks.binders if label in ("name", "bind")}
        ordered = sorted(marks.binders.values(), key=lambda mark: mark.node.start_byte)
        ordered = [
            m for m in ordered if m.label not in ("bind", "field") or m.node.id not in defined
        ]
        for mark, scope, name in [self._declare(mark) for mark in ordered]:
            self._bind(mark, scope, name)
        for name, extension in self._extensions.items():
            self._extend_value(name, extension)

    def _declare(self, mark: Mark) -> tuple[Mark, int, str]:
        nesting, (label, node, captures, _) = self._nesting, mark
        name, scope = self._name(mark), nesting.at(node.start_byte)
        if own := self._own_scope(mark):
            written = self._source.name(node) if "dotted" in captures else name
            nesting.scopes[own] = nesting.scopes[own]._replace(name=written)
            scope = nesting.scopes[own].parent if scope == own else scope
        if "owner" in captures:
            scope = self._extension(self._source.dotted(captures["owner"]))
            if own:
                nesting.scopes[own] = nesting.scopes[own]._replace(parent=scope)
        elif label == "export":
            scope = nesting.nearest(scope, ("namespace",))
        elif label == "field":
            scope = self._type_around(scope)
        elif "in" in captures:
            scope = nesting.of_node.get(captures["in"][0].id, -1)
        elif "hoisted" in captures:
            scope = nesting.nearest(scope, ("function", "lambda"))
        if node.id in self._constructors:
            name = self._rules.constructor
        if scope >= 0 and label != "export" and not self._is_extension(own):
            visible_from = captures["after"][0].end_byte if "after" in captures else 0
            nesting.declare(scope, name, visible_from, is_placeholder=label == "placeholder")
        return mark, scope, name

    def _name(self, mark: Mark) -> str:
        if "signature" in mark.captures:
            return CALL_SIGNATURE
        if "whole" in mark.captures:
            return WHOLE_EXPORT
        name = self._source.name(mark.node)
        if "dotted" in mark.captures:
            return name.rpartition(".")[2]
        if mark.captures.get("path") == [mark.node]:  # a module is known by the end of its path
            *rest, name = name.split("/")
            name = rest[-1] if rest and _VERSION.fullmatch(name) else name
            name = re.split(r"[.-]", name.removeprefix("go-"))[0]
        return name + "=" * ("setter" in mark.captures)

    def _own_scope(self, mark: Mark) -> int:
        """The function or type that a name is the name of, or 0."""
        if mark.label == "name":
            for label, nodes in mark.captures.items():
                if label.startswith("scope."):
                    return self._nesting.of_node.get(nodes[0].id, 0)
        return 0

    def _is_extension(self, scope: int) -> bool:
        return self._nesting.scopes[scope].kind == "extension"

    def _type_around(self, scope: int) -> int:
        scopes = self._nesting.scopes
        inner = self._nesting.nearest(scope, {*TYPE_SCOPES, "function"} - {"object"})
        inner = scopes[inner].parent if scopes[inner].kind == "function" else inner
        return inner if scopes[inner].kind in TYPE_SCOPES else -1

    def _extension(self, owner: str) -> int:
        if owner not in self._extensions:
            self._extensions[owner] = self._nesting.add("extension", 0, owner)
        return self._extensions[owner]

    def _extend_value(self, name: str, extension: int) -> None:
        """What is no type, such as a function with a prototype, has the members it is given."""
        table, scopes = self._found.table, self._nesting.scopes
        for scope in scopes:
            values = [table[value] for _, _, value in scope.bindings.get(name, ())]
            is_type = any(it[0] == "scope" and scopes[it[1]].kind in TYPE_SCOPES for it in values)
            if values and not is_type and self._rules.sees == "file":
                line = scope.bindings[name][0][1]
                scope.bindings[name].append(("variable", line, self._found.add("scope", extension)))
                return

    def _bind(self, mark: Mark, scope: int, name: str) -> None:
        if scope < 0 or self._is_extension(self._own_scope(mark)):
            return
        kind, value = self._meaning(mark, scope)
        line = mark.node.start_point.row + 1
        if kind == "alias":
            self._note_alias(mark, name, value)
        elif value == UNKNOWN and kind == "variable":
            self.untyped[mark.node.start_byte] = scope, name
        key = EXPORTED + name if mark.label == "export" else name
        bound = self._nesting.scopes[scope].bindings.setdefault(key, [])
        if len(bound) < _MOST_BINDINGS or kind == "definition":
            bound.append((kind, line, value))

    def _meaning(self, mark: Mark, scope: int) -> tuple[BindingKind, int]:
        found, (label, node, captures, _) = self._found, mark
        declared = found.of(captures["type"][0]) if "type" in captures else None
        if label == "placeholder":
            self._placeholders[scope] += 1
            position = self._placeholders[scope] - 1
            return "placeholder", found.add("placeholder", scope, position, declared or UNKNOWN)
        if "rest" in captures:
            declared = found.add("literal", declared or UNKNOWN)
        if own := self._own_scope(mark):
            value = found.add("scope", own)
            return "definition", found.add("call", value, 0) if node.id in self._getters else value
        if declared is not None:
            self.types[node.start_byte] = declared
            self.expected |= {value.id: declared for value in captures.get("value", ())}
            return "declared", declared
        value = self._value(mark)
        is_named = label in ("alias", "export") and found.table[value][0] in ("name", "member")
        if is_named or found.root(value)[0] == "import":
            return "alias", value
        return (
            "definition" if label == "name" else "field" if label == "field" else "variable",
            value,
        )

    def _value(self, mark: Mark) -> int:
        found, (_, node, captures, _) = self._found, mark
        if "path" in captures:
            value = found.imported(captures["path"][0], captures.get("taken", ()))
        elif "original" in captures:
            return found.named(captures["original"][0])
        elif "value" in captures:
            value = found.of(captures["value"][0])
        else:
            return UNKNOWN
        if "each" in captures:
            value = found.add("item", value, ANY_ITEM)
        if "unpacked" in captures:
            value = found.add("item", value, _position(node, captures["unpacked"][0]))
        if "default" in captures:
            return found.add("member", value, DEFAULT_EXPORT, NOT_CALLED)
        if "taken" in captures:
            taken = captures["taken"][0]
            name = self._source.name(taken)
            value = found.add("member", value, name, NOT_CALLED)
            if found.root(value)[0] != "import":
                self.import_sites.append((name, (taken.start_point.row + 1, value, False)))
        return value

    def _note_alias(self, mark: Mark, name: str, value: int) -> None:
        operator, *operands = self._found.table[value]
        original = WHOLE_EXPORT if operator == "import" else operands[1]
        node = (mark.captures.get("taken") or mark.captures.get("original") or [mark.node])[0]
        is_shorthand = mark.label == "alias" and "value" in mark.captures
        if not (is_shorthand or (mark.label == "export" and node.id in self._declaring)):
            self.import_sites.append((original, (node.start_point.row + 1, value, True)))
        if original != name:
            self.renamings[original].append((name, value))


def _position(name: Node, among: Node) -> int:
    return next((at for at, it in enumerate(parts_of(among)) if it.end_byte > name.start_byte), 0)
