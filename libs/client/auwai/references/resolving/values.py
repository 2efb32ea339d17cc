"""What an expression may stand for, and what resolving may ask about the project."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.stored import StoredSummary
from auwai.parsing.scopes.summary import BindingKind

T = TypeVar("T")

_MOST_VALUES = 12


class Project(Protocol):
    """The files of a checkout."""

    def summary(self, path: str) -> StoredSummary:
        """An empty one, for a file whose language has no rules."""

    def rules(self, path: str) -> Rules | None: ...

    def definers(self, name: str) -> Sequence[str]:
        """The files that define a name, at any depth."""

    def ending_in(self, tail: str) -> Sequence[str]:
        """The files whose path ends in these whole parts."""

    def has_file(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool: ...

    def text(self, path: str) -> str: ...


Values = tuple["Value", ...]
Arguments = tuple[Values, ...]


class Defined(NamedTuple):
    """A function or a type of the project. A type and its instances are not told apart."""

    path: str
    scope: int
    arguments: Arguments = ()  # of a generic type
    through: "Defined | None" = None  # the type of which it was reached as a member
    receiver: "Defined | None" = None  # that type or an heir, which is its `self`


class Module(NamedTuple):
    """What an import names: a file, a folder or a package, by the rules of its language."""

    name: str
    rules: Rules


class Outside(NamedTuple):
    """Something of a library or of the language. It may hold other values, as a list does."""

    name: str = ""
    items: Arguments = ()
    is_tuple: bool = False


class Placeholder(NamedTuple):
    """A type parameter that has not been filled in."""

    path: str
    scope: int
    position: int
    bound: Values


class Unknown(NamedTuple):
    """It could be anything."""


class Declaration(NamedTuple):
    """One binding of a name."""

    path: str
    scope: int
    name: str
    kind: BindingKind
    line: int
    value: int
    through: Defined | None = None
    receiver: Defined | None = None

    @property
    def symbol(self) -> tuple[str, int, str, bool]:
        """Overloads share this. A field and a method of one name do not."""
        return self.path, self.scope, self.name, self.kind == "declared"


Value = Defined | Module | Outside | Placeholder | Unknown
Referent = Declaration | Value  # what a name leads to

UNKNOWN: Values = (Unknown(),)
OUTSIDE: Values = (Outside(),)


def distinct(found: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(found))


def limited(found: Iterable[Value]) -> Values:
    values = distinct(found)
    return values if len(values) <= _MOST_VALUES else values[: _MOST_VALUES - 1] + UNKNOWN


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
