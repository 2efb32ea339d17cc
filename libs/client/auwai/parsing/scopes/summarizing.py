"""Parses a file, and makes its summary from what its language's scope query captures."""

from collections import defaultdict

from tree_sitter import Node

from auwai.parsing.languages import Grammar
from auwai.parsing.nodes import Source
from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.bindings import Bindings
from auwai.parsing.scopes.expressions import Expressions
from auwai.parsing.scopes.marks import Marks, parts_of
from auwai.parsing.scopes.nesting import Nesting
from auwai.parsing.scopes.summary import CODE_SCOPES, TYPE_SCOPES, UNKNOWN, Site, Summary
from auwai.parsing.syntax import matches_in

_MOST_RETURNS = 8
_FUNCTIONS = ("function", "lambda")


def summarize(grammar: Grammar, rules: Rules, text: str) -> Summary:
    source = Source(grammar.view(text.encode()))
    marks = Marks(matches_in(grammar.parser.parse(source.data).root_node, grammar.query))
    return _File(source, marks, rules).summary()


class _File:
    def __init__(self, source: Source, marks: Marks, rules: Rules) -> None:
        self._source, self._marks = source, marks
        self._nesting = nesting = Nesting(marks.scopes.values(), rules)
        self._bases = [(self._heir(base), base) for base in marks.plain["base"]]
        for heir, base in self._bases:
            nesting.base_bytes.setdefault(heir, []).append(range(*base.byte_range))
        self._found = Expressions(source, marks, nesting)
        self._bindings = Bindings(source, marks, nesting, self._found, rules)

    def summary(self) -> Summary:
        found, scopes = self._found, self._nesting.scopes
        for heir, base in self._bases:
            if heir:
                scopes[heir].bases.append(found.of(base))
        for number, mark in self._nesting.marks.items():
            scopes[number].bases.extend(map(found.of, mark.captures.get("extends", ())))
        scopes[0].bases.extend(found.imported(it["path"][0]) for it in self._marks.wildcards)
        self._add_returns()
        self._add_parameters()
        package = "".join(map(self._source.name, self._marks.plain["package"][:1]))
        package = package or self._source.dotted(self._marks.plain["package.part"])
        return Summary(package, scopes, found.table, self._sites(), self._bindings.renamings)

    def _heir(self, base: Node) -> int:
        return self._nesting.nearest(self._nesting.at(base.start_byte), TYPE_SCOPES)

    def _add_returns(self) -> None:
        """What a function declares that it returns, or else what it is seen to."""
        nesting, declared = self._nesting, {}
        for number, mark in nesting.marks.items():
            if "returns" in mark.captures:
                declared[number] = self._found.of(mark.captures["returns"][0])
                nesting.scopes[number].returns.append(declared[number])
        for node in self._marks.plain["return"]:
            own = nesting.of_node.get(node.id)
            around = nesting.scopes[own].parent if own else nesting.at(node.start_byte)
            number = nesting.nearest(around, _FUNCTIONS)
            if number in declared:
                self._bindings.expected[node.id] = declared[number]
            elif number and len(returns := nesting.scopes[number].returns) < _MOST_RETURNS:
                returns.append(self._found.of(node))

    def _add_parameters(self) -> None:
        nesting, contexts = self._nesting, self._contexts()
        variadic = {
            nesting.at(mark.node.start_byte)
            for mark in self._marks.binders.values()
            if "rest" in mark.captures
        }
        binders = {mark.node.id for mark in self._marks.binders.values()}
        for number, mark in nesting.marks.items():
            context = contexts.get(mark.node.id, UNKNOWN)
            scope = nesting.scopes[number]._replace(context=context, is_variadic=number in variadic)
            nesting.scopes[number] = scope
            for listed in mark.captures.get("parameters", ()):
                parameters = [listed] if listed.id in binders else parts_of(listed)
                for parameter in parameters:
                    self._add_parameter(number, parameter, binders)

    def _add_parameter(self, number: int, parameter: Node, binders: set[int]) -> None:
        scope, bindings = self._nesting.scopes[number], self._bindings
        name = next((it for it in (parameter, *parameter.children) if it.id in binders), parameter)
        if self._source.text(name) == "this":  # which TypeScript declares, and no caller passes
            return
        if scope.context and (untyped := bindings.untyped.get(name.start_byte)):
            value = self._found.add("parameter", number, len(scope.parameters))
            if bound := scope.bindings.get(untyped[1]):
                bound[0] = "declared", bound[0][1], value
        scope.parameters.append(bindings.types.get(name.start_byte, UNKNOWN))

    def _contexts(self) -> dict[int, int]:
        """The type that is expected of each function that is passed, returned or assigned."""
        contexts, found = dict(self._bindings.expected), self._found
        passed = {
            mark.node.parent.id
            for mark in self._nesting.marks.values()
            if mark.label in _FUNCTIONS and "name" not in mark.captures and mark.node.parent
        }
        for label, _, captures, _ in self._marks.expressions.values() if passed else ():
            if label == "call" and (given := captures.get("arguments")) and given[0].id in passed:
                for position, argument in enumerate(parts_of(given[0])):
                    if argument.id in self._nesting.of_node:
                        callee = found.of(captures["callee"][0])
                        contexts[argument.id] = found.add("argument", callee, position)
        return contexts

    def _sites(self) -> dict[str, list[Site]]:
        found, sites = self._found, defaultdict[str, dict[Site, None]](dict)
        no_uses = {
            node.id
            for mark in self._marks.binders.values()
            for label in (mark.label, "taken", "original", "owner", "path")
            if not (label == "field" and "object" in mark.captures)
            and mark.captures.get("value") != [mark.node]
            for node in mark.captures.get(label, ())
        }
        for label, node, _, _ in self._marks.expressions.values():
            if label in ("ref", "property", "qualifier") and node.id not in no_uses:
                number = found.of(node)
                number = found.table[number][1] if label == "qualifier" else number
                expression = found.table[number]
                is_name = label == "ref" and expression[0] == "name"
                if number and not (is_name and self._is_local(*expression[1:3])):
                    sites[expression[2]][node.start_point.row + 1, number, False] = None
        for name, site in self._bindings.import_sites:
            sites[name].pop((*site[:2], False), None)
            sites[name][site] = None
        return {name: sorted(found_at) for name, found_at in sites.items()}

    def _is_local(self, number: int, name: str) -> bool:
        """Whether the name is no more than a function's variable."""
        scope = self._nesting.scopes[number]
        kinds = {kind for kind, _, _ in scope.bindings.get(name, ())}
        return scope.kind in CODE_SCOPES and kinds.isdisjoint(("definition", "alias"))
