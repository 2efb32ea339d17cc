"""Type arguments: filling them in, and taking items out of the collections of a library."""

from auwai.parsing.scope_rules import Rules
from auwai.references.resolving.values import (
    OUTSIDE,
    UNKNOWN,
    Arguments,
    Defined,
    Outside,
    Placeholder,
    Value,
    Values,
    limited,
)

_DEEPEST = 4

# Methods of the usual collections: those that give an item, those that give the same items, and
# those that pass each item to a function.
_GIVES_ITEM = frozenset(
    """get pop popleft shift at find next peek poll remove take first last getFirst getLast
    getValue setdefault orElse orElseThrow getOrDefault computeIfAbsent unwrap expect""".split()  # noqa: SIM905
)
_KEEPS_ITEMS = frozenset(
    """values copy slice filter concat sort sorted reverse iterator stream iter entrySet findFirst
    findAny subList clone as_ref as_mut""".split()  # noqa: SIM905
)
PASSES_ITEMS = frozenset(
    """forEach map flatMap filter find findIndex some every anyMatch allMatch noneMatch ifPresent
    removeIf sort""".split()  # noqa: SIM905
)


def filled_in(values: Values, owner: Defined, depth: int = 0) -> Values:
    """With the owner's arguments in place of its type parameters."""

    def each_of(arguments: Arguments) -> Arguments:
        return tuple(filled_in(argument, owner, depth + 1) for argument in arguments)

    def filled(value: Value) -> Values:
        match value:
            case Placeholder(path, scope, position) if (path, scope) == owner[:2]:
                return (*owner.arguments[position : position + 1], (value,))[0]
            case Defined(arguments=arguments) if arguments:
                return (value._replace(arguments=each_of(arguments)),)
            case Defined(through=None) if value.path == owner.path and not depth:
                return (value._replace(through=owner),)  # a function type, which may use them
            case Outside(items=items) if items:
                return (value._replace(items=each_of(items)),)
        return (value,)

    return UNKNOWN if depth > _DEEPEST else limited(it for each in values for it in filled(each))


def with_arguments(value: Value, arguments: Arguments) -> Value:
    if isinstance(value, Defined):
        return value._replace(arguments=arguments)
    return value._replace(items=arguments) if isinstance(value, Outside) else value


def result_of(function: Outside, rules: Rules, *, may_give_back: bool) -> Values:
    """What a library returns. A static method, such as `Optional.of`, may return its argument."""
    if function.name[:1].isupper() and rules.imports != "folder":
        return (function,)  # a constructor, except in Go, where all that is exported has a capital
    if not function.items:
        return OUTSIDE if rules.typed and not may_give_back else UNKNOWN
    if function.name in _GIVES_ITEM:
        return function.items[-1]
    return (Outside("", function.items),) if function.name in _KEEPS_ITEMS else UNKNOWN


def without_placeholders(values: Values) -> Values:
    """A type parameter is known only by its bound."""
    if not any(isinstance(each, Placeholder) for each in values):
        return values
    return limited(it for v in values for it in (v.bound if isinstance(v, Placeholder) else (v,)))
