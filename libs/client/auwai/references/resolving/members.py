"""Finds the declarations of a name in a type and its bases."""

from collections.abc import Callable

from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.summary import ANY_ARITY, EXPORTED, NOT_CALLED, TYPE_SCOPES, Scope
from auwai.references.resolving import shared_names
from auwai.references.resolving.generics import filled_in
from auwai.references.resolving.memo import Memo
from auwai.references.resolving.values import (
    UNKNOWN,
    Declaration,
    Defined,
    Project,
    Value,
    Values,
    distinct,
)

Evaluate = Callable[[str, int], Values]  # a file's expression
Declarations = tuple[Declaration, ...]

_MOST_ANCESTORS = 40


class Members:
    """Looks names up in one scope or one type. It has bases evaluated for it."""

    def __init__(self, project: Project, evaluate: Evaluate, memo: Memo) -> None:
        self._project, self._evaluate, self._memo = project, evaluate, memo

    def scope(self, path: str, number: int) -> Scope:
        return self._project.summary(path).scopes[number]

    def bound(self, path: str, scope: int, name: str) -> list[Declaration]:
        bindings = self.scope(path, scope).bindings.get(name, ())
        return [Declaration(path, scope, name, *binding) for binding in bindings]

    def of_type(self, owner: Defined, name: str, arity: int, rules: Rules) -> Declarations:
        return self._memo.get(self._of_type, (owner, name, arity, rules.overloads), ())

    def _of_type(self, owner: Defined, name: str, arity: int, overloads: bool) -> Declarations:
        """Those of the first ancestor that declares the name, or else of those that assign it."""
        assigned: list[Declaration] = []
        for ancestor in self.ancestors(owner):
            if isinstance(ancestor, Defined):
                found = [
                    each._replace(through=ancestor, receiver=owner)
                    for each in self.fitting(self._own(ancestor, name), arity, overloads)
                ]
                if declared := [each for each in found if each.kind != "field"]:
                    is_told = any(each.kind != "variable" for each in declared)
                    return tuple(declared if is_told else assigned + found)
                assigned += found
        return tuple(assigned)

    def _own(self, owner: Defined, name: str) -> list[Declaration]:
        """With those that are added to the type outside its body."""
        path, number = owner[:2]
        scope, rules = self.scope(path, number), self._project.rules(path)
        found = self.bound(path, number, name) if scope.kind in TYPE_SCOPES else []
        found = self.bound(path, number, EXPORTED + name) or found
        if scope.name and rules and not (found and rules.sees in ("file", "folder", "package")):
            for part in shared_names.parts_of_type(self._project, path, number, name):
                found += self.bound(*part, name)
        return found

    def ancestors(self, owner: Defined) -> Values:
        """The type, and then its bases. A base that two share comes after both."""
        return owner, *self._memo.get(self._forebears, (owner,), UNKNOWN)

    def _forebears(self, owner: Defined) -> Values:
        order: dict[Value, None] = {}
        pending, steps = list(reversed(self.bases(owner))), 0
        while pending and (steps := steps + 1) < _MOST_ANCESTORS:
            order.pop(base := pending.pop(), None)
            order[base] = None
            if isinstance(base, Defined):
                pending += reversed(self.bases(base))
        return tuple(order)

    def bases(self, owner: Defined) -> Values:
        written = self.scope(*owner[:2]).bases
        found = distinct(it for base in written for it in self._evaluate(owner.path, base))
        return filled_in(found, owner) if owner.arguments else found

    def fitting(self, found: list[Declaration], arity: int, overloads: bool) -> list[Declaration]:
        """Of a field and a method, a call means the method: of overloads, one that fits."""
        if len(found) < (1 if overloads else 2):
            return found
        functions = {each: scope for each in found if (scope := self._function(each))}
        others = [each for each in found if each not in functions]
        if arity == NOT_CALLED:
            return others if any(each.kind == "declared" for each in others) else found
        if not overloads or arity == ANY_ARITY:
            return [each for each in found if each.kind != "declared" or not functions]
        return [each for each in others if each.kind in ("definition", "alias")] + [
            each
            for each, scope in functions.items()
            if len(scope.parameters) == arity
            or (scope.is_variadic and len(scope.parameters) <= arity + 1)
        ]

    def _function(self, declaration: Declaration) -> Scope | None:
        operator, *operands = self._project.summary(declaration.path).expressions[declaration.value]
        scope = self.scope(declaration.path, operands[0]) if operator == "scope" else None
        return scope if scope and scope.kind == "function" else None
