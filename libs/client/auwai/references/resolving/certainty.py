"""Whether a use of a name is a use of one definition."""

from collections.abc import Collection, Iterator
from typing import Literal

from auwai.parsing.scopes.summary import NOT_CALLED, TYPE_SCOPES, Expression
from auwai.references.resolving.resolver import Resolver
from auwai.references.resolving.values import (
    Declaration,
    Defined,
    Module,
    Outside,
    Project,
    Unknown,
    stem_of,
)

Certainty = Literal["resolved", "possible"]


class Judge:
    """Judges uses against the declarations of one name."""

    def __init__(
        self, project: Project, resolver: Resolver, targets: Collection[Declaration]
    ) -> None:
        self._project, self._resolver, self._names = project, resolver, resolver.names
        self._symbols = {each.symbol for each in targets}
        self._members = [it for it in targets if self._names.scope(*it[:2]).kind in TYPE_SCOPES]
        self._top_level = [each for each in targets if not each.scope]

    def certainty(self, path: str, number: int) -> Certainty | None:
        if self.leads_here(path, number):
            return "resolved"
        referents = self._resolver.referents(path, number)
        expression = self._project.summary(path).expressions[number]
        is_unknown = not referents or Unknown() in referents
        if is_unknown and self._may_be_meant(path, expression):
            return "possible"
        return "possible" if self._may_be_dispatched(path, expression, referents) else None

    def leads_here(self, path: str, number: int) -> bool:
        referents = self._resolver.referents(path, number)
        return any(isinstance(it, Declaration) and it.symbol in self._symbols for it in referents)

    def constructs(self, path: str, number: int) -> bool:
        """Whether it calls a type whose constructor is one of the targets."""
        rules = self._project.rules(path)
        if not rules or self._project.summary(path).expressions[number][-1] == NOT_CALLED:
            return False
        return any(
            each.symbol in self._symbols
            for value in self._resolver.values(path, number)
            if isinstance(value, Defined)
            for each in self._names.of_type(value, rules.constructor, NOT_CALLED, rules)
        )

    def _may_be_meant(self, path: str, expression: Expression) -> bool:
        """A bare name is no method, and `something.name` is seldom a function of a module."""
        rules, table = self._project.rules(path), self._project.summary(path).expressions
        if not rules or expression[0] == "import":
            return False
        if rules.imports == "nearest" or (rules.bare_members == "methods" and not rules.typed):
            return (
                expression[0] == "member"
                or rules.bare_members == "methods"
                or bool(self._top_level)
            )
        if expression[0] == "name":
            return bool(self._top_level)
        owner = table[expression[1]]
        if owner[0] == "super" and expression[2] == rules.constructor:
            return False  # that of a base from outside, or every constructor would be meant
        if owner[0] == "import" or self._is_lost_import(path, owner):
            return bool(self._top_level)
        stems = {stem_of(it.path) for it in self._top_level}
        is_named_so = owner[0] in ("name", "member") and owner[2] in stems
        is_module = any(isinstance(it, Module) for it in self._resolver.values(path, expression[1]))
        return is_named_so or bool(self._top_level if is_module else self._members)

    def _is_lost_import(self, path: str, owner: Expression) -> bool:
        table = self._project.summary(path).expressions
        bound = self._names.bound(path, owner[1], owner[2]) if owner[0] == "name" else []
        return any(table[each.value][0] == "import" for each in bound)

    def _may_be_dispatched(
        self, path: str, expression: Expression, referents: Collection[object]
    ) -> bool:
        """Whether the receiver may at run time be of the type that has the target."""
        if not self._members:
            return False
        receivers = [it.receiver for it in referents if isinstance(it, Declaration) and it.receiver]
        if expression[0] == "member":
            if self._project.summary(path).expressions[expression[1]][0] == "super":
                return False
            values = self._resolver.receivers(path, expression[1])
            receivers += [it for it in values if isinstance(it, Defined)]
        return any(self._is_heir(member, it) for it in set(receivers) for member in self._members)

    def _is_heir(self, member: Declaration, of: Defined) -> bool:
        """Whether the member's type derives from another, or has all that an interface asks for."""
        rules = self._project.rules(member.path)
        for owner in self._names.own_types(member.path, member.scope):
            if any(
                isinstance(it, Defined) and it[:2] == of[:2] for it in self._names.ancestors(owner)
            ):
                return True
            asked = list(self._asked_by(of))
            if (
                rules
                and member.name in asked
                and all(self._names.of_type(owner, it, NOT_CALLED, rules) for it in asked)
            ):
                return True
        return False

    def _asked_by(self, interface: Defined) -> Iterator[str]:
        """Its methods, if any type that has them may stand in for it."""
        for each in self._names.ancestors(interface):
            if (
                isinstance(each, Defined)
                and (scope := self._names.scope(*each[:2])).kind == "interface"
            ):
                yield from (
                    name for name, bound in scope.bindings.items() if bound[0][0] == "definition"
                )

    def overrides(self, member: Declaration) -> bool:
        """Whether it takes the place of a target, in an heir or a type that fits an interface."""
        return member.symbol not in self._symbols and any(
            self._is_heir(member, owner)
            for target in self._members
            for owner in self._names.own_types(target.path, target.scope)
        )


def is_stray(project: Project, resolver: Resolver, site: tuple[str, int], home: str) -> bool:
    """Whether a use leads to no definition, and may have led to one in the file `home`."""
    referents, rules = resolver.referents(*site), project.rules(site[0])
    if not rules or any(isinstance(each, Declaration) for each in referents):
        return Unknown() in referents
    if rules.imports == "dotted" and any(isinstance(each, Module) for each in referents):
        return False
    operator, *operands = project.summary(site[0]).expressions[site[1]]
    if operator != "member" or Unknown() in referents:
        return bool(operator != "import")
    return any(
        not isinstance(each, Outside) or each.name.rpartition(".")[2] == stem_of(home)
        for each in resolver.receivers(site[0], operands[0])
    )
