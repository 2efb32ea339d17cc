"""Evaluates a summary's expressions, as far as types and declarations go."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.summary import ANY_ITEM, CALL_SIGNATURE, NOT_CALLED, TYPE_SCOPES
from auwai.references.resolving import generics, qualified
from auwai.references.resolving.generics import filled_in, without_placeholders
from auwai.references.resolving.memo import Memo
from auwai.references.resolving.modules import module_for
from auwai.references.resolving.names import Names, Referents
from auwai.references.resolving.values import (
    UNKNOWN,
    Declaration,
    Defined,
    Module,
    Outside,
    Placeholder,
    Project,
    Referent,
    Unknown,
    Value,
    Values,
    distinct,
    limited,
)

_NAMING = ("name", "member", "import")


class Resolver:
    """What expressions mean. It remembers its answers, so it serves one state of the project."""

    def __init__(self, project: Project) -> None:
        self._project, self._memo = project, Memo()
        self.names = Names(project, self.values, self._memo)

    def referents(self, path: str, number: int) -> Referents:
        """What a name or a member leads to, through any imports and exports."""
        return self._memo.get(self._referents, (path, number), UNKNOWN)

    def values(self, path: str, number: int) -> Values:
        return self._memo.get(self._values, (path, number), UNKNOWN)

    def receivers(self, path: str, number: int) -> Values:
        return without_placeholders(self.values(path, number)) or UNKNOWN

    def _referents(self, path: str, number: int) -> Referents:
        rules = self._rules(path)
        found: Sequence[Referent] = ()
        match self._project.summary(path).expressions[number]:
            case ["name", scope, name, arity]:
                found = self.names.in_scope(path, scope, name, arity, rules)
            case ["member", owner, name, arity]:
                owners = self.receivers(path, owner)
                found = [it for each in owners for it in self._member(each, name, arity, rules)]
                if not found and not rules.typed:
                    return UNKNOWN
            case ["import", written]:
                found = self._module(path, written, rules)
        return distinct(it for each in found for it in self._followed(each))

    def _module(self, path: str, written: str, rules: Rules) -> Referents:
        module = module_for(self._project, path, written, rules)
        if not isinstance(module, Module):
            return (module,)
        if rules.imports == "package":  # its last parts may be types
            found: Referents = (Module(written.partition(".")[0], rules),)
            for part in written.split(".")[1:]:
                owners = [it for each in found for it in self._value_of(each)]
                found = tuple(it for o in owners for it in self._member(o, part, NOT_CALLED, rules))
            return found
        return module, *self.names.whole_export(module)

    def _followed(self, referent: Referent) -> Referents:
        if isinstance(referent, Declaration) and referent.kind == "alias":
            return self.referents(referent.path, referent.value)
        return (referent,)

    def _member(self, owner: Value, name: str, arity: int, rules: Rules) -> Referents:
        match owner:
            case Defined() if rules.imports == "qualified":
                module = qualified.module_at(self._project, *owner[:2], rules)
                return self.names.of_module(module, name)
            case Defined():
                if found := self.names.of_type(owner, name, arity, rules):
                    return tuple(found)
                bases = (it for it in self.names.ancestors(owner) if isinstance(it, Outside))
                items = next((it.items for it in bases if it.items), ())
                return (Outside(name, items),) if rules.typed else ()
            case Module():
                return self.names.of_module(owner, name)
            case Outside() if owner.name not in rules.vague.split():
                return (Outside(name, owner.items),)
        return UNKNOWN

    def _values(self, path: str, number: int) -> Values:
        operator, *operands = self._project.summary(path).expressions[number]
        if operator in _NAMING:
            return limited(
                it for each in self.referents(path, number) for it in self._value_of(each)
            )
        evaluate: Callable[..., Any] | None = getattr(self, f"_{operator}", None)
        return limited(evaluate(path, *operands)) if evaluate else UNKNOWN

    def _value_of(self, referent: Referent) -> Values:
        if not isinstance(referent, Declaration):
            return (referent,)
        values, owner = self.values(referent.path, referent.value), referent.through
        if owner and referent.kind == "definition":
            values = tuple(
                it._replace(through=owner, receiver=referent.receiver)
                if isinstance(it, Defined) and not self._is_type(it)
                else it
                for it in values
            )
        return filled_in(values, owner) if owner and owner.arguments else values

    def _rules(self, path: str) -> Rules:
        return self._project.rules(path) or Rules("", "")

    def _is_type(self, value: Defined) -> bool:
        return self.names.scope(value.path, value.scope).kind in TYPE_SCOPES

    # Each of the methods from here on evaluates the operator of its name.

    def _scope(self, path: str, scope: int) -> Values:
        return (Defined(path, scope),)

    def _either(self, path: str, *options: int) -> Iterator[Value]:
        return (it for option in options for it in self.values(path, option))

    def _literal(self, path: str, *items: int) -> Values:
        return (Outside("", tuple(self.values(path, item) for item in items)),)

    def _tuple(self, path: str, *items: int) -> Values:
        return (Outside("", tuple(self.values(path, item) for item in items), is_tuple=True),)

    def _generic(self, path: str, of: int, *given: int) -> Iterator[Value]:
        arguments = tuple(self.values(path, each) for each in given)
        return (generics.with_arguments(each, arguments) for each in self.values(path, of))

    def _placeholder(self, path: str, scope: int, position: int, bound: int) -> Values:
        return (Placeholder(path, scope, position, self.receivers(path, bound)),)

    def _qualifier(self, path: str, of: int, written: str) -> Values:
        known = tuple(each for each in self.values(path, of) if not isinstance(each, Unknown))
        return known or (Module(written, self._rules(path)),)

    def _self(self, path: str, number: int) -> Values:
        scope = self.names.scope(path, number)
        while scope.kind in ("block", "lambda", "object"):
            scope = self.names.scope(path, number := scope.parent)
        if scope.kind == "function":
            if declared := scope.bindings.get("this"):
                return self.values(path, declared[0][2])
            if self.names.scope(path, scope.parent).kind in TYPE_SCOPES:
                number = scope.parent
            else:  # it may be the constructor of a prototype
                return (
                    tuple(
                        Defined(path, n)
                        for n in self._project.summary(path).types.get(scope.name, ())
                    )
                    or UNKNOWN
                )
        return tuple(self.names.own_types(path, number)) if number else UNKNOWN

    def _super(self, path: str, number: int) -> Iterator[Value]:
        for own in self._self(path, number):
            yield from self.names.bases(own) if isinstance(own, Defined) else UNKNOWN

    def _item(self, path: str, of: int, position: int) -> Iterator[Value]:
        takes_one = position == 0 and self._rules(path).typed  # as in Go's `value, ok := …`
        for value in self.values(path, of):
            if isinstance(value, Outside) and value.is_tuple and position != ANY_ITEM:
                yield from (*value.items[position : position + 1], UNKNOWN)[0]
            elif takes_one or (value == Outside() and self._rules(path).typed):
                yield value
            else:
                holders = self.names.ancestors(value) if isinstance(value, Defined) else [value]
                lists = (it for it in holders if isinstance(it, Outside) and not it.is_tuple)
                yield from next((it.items[-1] for it in lists if it.items), UNKNOWN)

    def _call(self, path: str, callee: int, arity: int) -> Iterator[Value]:
        for value in self.receivers(path, callee):
            if isinstance(value, Defined):
                functions = self._signatures(value)
                yield from (it for each in functions for it in self._result(each))
                if not functions:
                    yield value
            elif isinstance(value, Outside):
                yield from self._outside_result(path, callee, value, arity)
            elif not isinstance(value, Module) or value.rules.imports == "nearest":
                yield Unknown()

    def _signatures(self, value: Defined) -> list[Defined]:
        """The functions that a call runs. For a class there are none."""
        if not self._is_type(value):
            return [value]
        found = self.names.of_type(value, CALL_SIGNATURE, NOT_CALLED, self._rules(value.path))
        options = [it for each in found for it in self._value_of(each)]
        options += self.names.ancestors(value)  # a type may be another name for a function's
        return [it for it in options if isinstance(it, Defined) and not self._is_type(it)]

    def _result(self, function: Defined) -> Iterator[Value]:
        path, owner, receiver = function.path, function.through, function.receiver
        for returned in self.names.scope(path, function.scope).returns:
            values = self.values(path, returned)
            if receiver and owner and self._is_self(path, returned):
                values = (receiver,)
            yield from filled_in(values, owner) if owner and owner.arguments else values

    def _is_self(self, path: str, number: int) -> bool:
        expression = self._project.summary(path).expressions[number]
        return expression[0] == "self" or expression[2:3] in (["self"], ["cls"])

    def _outside_result(self, path: str, callee: int, value: Outside, arity: int) -> Values:
        expressions = self._project.summary(path).expressions
        owner = expressions[expressions[callee][1]] if expressions[callee][0] == "member" else None
        is_static = not owner or (owner[0] == "name" and owner[2][:1].isupper())
        return generics.result_of(value, self._rules(path), may_give_back=is_static and arity > 0)

    def _parameter(self, path: str, scope: int, position: int) -> Iterator[Value]:
        for expected in self.receivers(path, self.names.scope(path, scope).context):
            if isinstance(expected, Defined):
                functions = self._signatures(expected)
                yield from (it for f in functions for it in self._declared(f, position))
            elif isinstance(expected, Outside) and expected.items[position:]:
                yield from expected.items[position]  # such as `Consumer<Order>`
            else:
                yield Unknown()

    def _argument(self, path: str, callee: int, position: int) -> Iterator[Value]:
        for value in self.receivers(path, callee):
            if isinstance(value, Defined):
                functions = self._signatures(value) or self._constructors(value)
                yield from (it for f in functions for it in self._declared(f, position))
            elif isinstance(value, Outside) and value.name in generics.PASSES_ITEMS:
                yield Outside("", value.items[-1:])
            else:
                yield Unknown()

    def _constructors(self, value: Defined) -> list[Defined]:
        rules = self._rules(value.path)
        found = self.names.of_type(value, rules.constructor, NOT_CALLED, rules)
        return [it for each in found for it in self._value_of(each) if isinstance(it, Defined)]

    def _declared(self, function: Defined, position: int) -> Values:
        parameters, owner = self.names.scope(*function[:2]).parameters, function.through
        values = self.values(function.path, parameters[position]) if parameters[position:] else ()
        return filled_in(values, owner) if owner and owner.arguments else values
