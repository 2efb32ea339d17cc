"""From the claims of a JWT, as issuers really shape them, to its rights."""

import re
from typing import Any

from pydantic import ConfigDict, Field

from auwai_gateway.grants import Right, ScopeOrAll
from auwai_protocol.fields import Model, RepoId
from auwai_protocol.routes import folded

Claims = dict[str, Any]

_CLAIM_IN_REPO = re.compile(r"\{([^{}]+)\}")
# Only these hold words: a group that is called "not admin" must not pass for "admin".
_SPACE_SEPARATED = ("scope", "scp")
# GitHub's and GitLab's names for a repository and its owner, in which case means nothing.
# In any other claim, "Alice" and "alice" may be two people.
_CASELESS = {"repository", "repository_owner", "project_path", "namespace_path"}


class Rule(Model):
    """The rights of a JWT that has these claims."""

    model_config = ConfigDict(extra="forbid")

    claims: dict[str, str | bool]  # all must hold; a claim that is a list must contain the value
    repos: list[RepoId] = Field(min_length=1)  # `{name}` stands for that claim's value
    scopes: list[ScopeOrAll]

    def right_for(self, claims: Claims) -> Right | None:
        for name, wanted in self.claims.items():
            if not _holds(claims, name, wanted):
                return None
        right = Right.of(self.repos, self.scopes)  # first, so that no claim can be the wildcard
        if right.repos is None:
            return right
        repos, in_any_case = set(), set()
        for template in right.repos:
            values = {name: name_in(claims, name) for name in _CLAIM_IN_REPO.findall(template)}
            if all(values.values()):
                repos.add(repo := _filled_in(template, values))
                if values and values.keys() <= _CASELESS:
                    in_any_case.add(folded(repo))
        repos |= in_any_case
        return Right(frozenset(repos), right.scopes, frozenset(in_any_case)) if repos else None


def name_in(claims: Claims, name: str) -> str | None:
    """The claim, if it is text that can name someone or something."""
    value = _claim(claims, name)
    return value if isinstance(value, str) and value and value.isprintable() else None


def _claim(claims: Claims, name: str) -> object:
    """`a.b` is the claim of that very name, or else `b` inside `a`. Either may have dots too."""
    if name in claims or "." not in name:
        return claims.get(name)
    for dot in re.finditer(r"\.", name):
        inner = claims.get(name[: dot.start()])
        if isinstance(inner, dict) and (value := _claim(inner, name[dot.end() :])) is not None:
            return value
    return None


def _holds(claims: Claims, name: str, wanted: str | bool) -> bool:
    value = _claim(claims, name)
    if isinstance(value, list):
        return wanted in value
    if isinstance(value, str) and isinstance(wanted, str):
        if name in _SPACE_SEPARATED and wanted in value.split(" "):
            return True
        if name in _CASELESS:
            return folded(value) == folded(wanted)
    return value == wanted


def _filled_in(template: str, values: dict[str, Any]) -> str:
    return _CLAIM_IN_REPO.sub(lambda found: values[found[1]], template)
