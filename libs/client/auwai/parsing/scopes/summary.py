"""All that resolving needs to know of one file. It depends on no other file.

Ledgers store summaries, so a change to their shape or to a query must raise `INDEX_VERSION`.
"""

from typing import Any, Literal, NamedTuple

# An expression is an operator and its operands. Other expressions and scopes are given by number.
#
#   unknown
#   name SCOPE NAME ARITY       looked up from that scope outwards. ARITY is -1 unless it is called.
#   member OF NAME ARITY
#   import PATH
#   qualifier OF PATH           a type if OF is one, and otherwise a module
#   call CALLEE ARITY
#   either OPTION...
#   literal ITEM...             of a type from outside the project, such as a list of the items
#   tuple ITEM...
#   item OF POSITION            of a tuple, or with -1 of a collection
#   generic OF ARGUMENT...
#   scope SCOPE                 the function or the type itself
#   self SCOPE, super SCOPE
#   parameter SCOPE POSITION    of a function without types, which its context may tell
#   argument CALLEE POSITION    what the callee expects there
#   placeholder SCOPE POSITION BOUND      a type parameter
Expression = list[Any]
UNKNOWN = 0  # the number of the first expression
NOT_CALLED = ANY_ITEM = -1
ANY_ARITY = -2  # of a method that is named and not called

ScopeKind = Literal[
    "file", "namespace", "class", "interface", "extension", "object", "function", "lambda", "block"
]
TYPE_SCOPES = frozenset({"class", "interface", "extension", "object", "namespace"})
CODE_SCOPES = frozenset({"function", "lambda", "block"})

# A `field` is assigned to, and yields to a declaration. An `alias` stands for what it names.
BindingKind = Literal["definition", "declared", "variable", "field", "alias", "placeholder"]
Binding = tuple[BindingKind, int, int]  # with its line, and the expression of its value or type
Site = tuple[int, int, bool]  # a line, an expression, and whether an import or export has it

EXPORTED = "="  # before the name under which a file exports something
WHOLE_EXPORT = "exports"  # the name of what CommonJS exports in place of the module
DEFAULT_EXPORT = "default"
CALL_SIGNATURE = "()"


class Scope(NamedTuple):
    """A file, a type, a function or a block, with the names that it binds."""

    kind: ScopeKind
    parent: int
    name: str
    bindings: dict[str, list[Binding]]
    bases: list[int]  # of a file, what it imports everything from
    parameters: list[int]
    returns: list[int]
    context: int = UNKNOWN  # the type that is expected where this function stands
    is_variadic: bool = False


class Summary(NamedTuple):
    """One file's scopes, the first of which is the file, and the places where it uses each name."""

    package: str
    scopes: list[Scope]
    expressions: list[Expression]
    sites: dict[str, list[Site]]
    renamings: dict[str, list[tuple[str, int]]]  # the other names for a name, with its expression

    @classmethod
    def empty(cls) -> "Summary":
        return cls("", [Scope("file", -1, "", {}, [], [], [])], [["unknown"]], {}, {})
