"""What a caller may do, once its token is known to be good."""

from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from auwai_protocol.errors import ApiError
from auwai_protocol.routes import Caller
from auwai_protocol.terms import Scope

ScopeOrAll = Literal[Scope, "*"]


class Right(NamedTuple):
    """Permission to use each of these scopes on each of these repositories."""

    repos: frozenset[str] | None  # None for all
    scopes: frozenset[str]

    @classmethod
    def of(cls, repos: Collection[str], scopes: Collection[str]) -> "Right":
        return cls(
            None if "*" in repos else frozenset(repos),
            frozenset(get_args(Scope) if "*" in scopes else scopes),
        )


EVERYTHING = Right.of(["*"], ["*"])


class Grant(NamedTuple):
    """A principal, and all the rights that its token gives."""

    principal: str
    rights: tuple[Right, ...]

    def allows(self, scope: Scope, repo_id: str) -> bool:
        return any(
            scope in right.scopes and (right.repos is None or repo_id in right.repos)
            for right in self.rights
        )

    @lru_cache(maxsize=1024)  # noqa: B019
    def caller_for(self, scopes: tuple[Scope, ...]) -> Caller:
        """The caller, with the repositories on which it has any of the scopes, if any are named."""
        held = [right.repos for right in self.rights if not scopes or right.scopes & set(scopes)]
        if not held:
            raise ApiError("forbidden", f"this token lacks the {' or '.join(scopes)} scope")
        repos = None if None in held else tuple(sorted({r for each in held for r in each or ()}))
        return Caller.model_construct(principal=self.principal, repos=repos)
