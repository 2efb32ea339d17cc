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
    in_any_case: frozenset[str] = frozenset()  # some of `repos`, folded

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
        is_held = any(scope in right.scopes for right in self.rights)
        return is_held and self.caller_for((scope,)).may_use(repo_id)

    @lru_cache(maxsize=1024)  # noqa: B019
    def caller_for(self, scopes: tuple[Scope, ...]) -> Caller:
        """The caller, with the repositories on which it has any of the scopes, if any are named."""
        held = [right for right in self.rights if not scopes or right.scopes & set(scopes)]
        if not held:
            raise ApiError("forbidden", f"this token lacks the {' or '.join(scopes)} scope")
        has_all = any(right.repos is None for right in held)
        return Caller.model_construct(
            principal=self.principal,
            repos=None if has_all else tuple(sorted({r for it in held for r in it.repos or ()})),
            in_any_case=tuple(repo for right in held for repo in right.in_any_case),
        )
