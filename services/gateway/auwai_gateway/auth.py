"""From a bearer token to what it may do."""

import hashlib
import ipaddress
import json
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from pydantic import ConfigDict, Field, ValidationError

from auwai_protocol.errors import ApiError, SetupError
from auwai_protocol.fields import Id, Model, RepoId, explain
from auwai_protocol.routes import Caller
from auwai_protocol.terms import Scope
from auwai_runtime.settings import Settings

_ALL_SCOPES: frozenset[str] = frozenset(get_args(Scope))


class Grant(NamedTuple):
    caller: Caller
    scopes: frozenset[str]

    def require_any(self, scopes: tuple[Scope, ...]) -> None:
        if scopes and self.scopes.isdisjoint(scopes):
            raise ApiError("forbidden", f"this token lacks the {' or '.join(scopes)} scope")


class _Entry(Model):
    model_config = ConfigDict(extra="forbid")

    principal: Id
    repos: list[RepoId] = Field(min_length=1)
    scopes: list[Literal[Scope, "*"]]

    def grant(self) -> Grant:
        repos = None if "*" in self.repos else tuple(sorted(set(self.repos)))
        scopes = _ALL_SCOPES if "*" in self.scopes else frozenset(self.scopes)
        return Grant(Caller(principal=self.principal, repos=repos), scopes)


class Authenticator:
    """Tokens are held and looked up as hashes, so timing tells a caller nothing about them."""

    def __init__(self, settings: Settings) -> None:
        self._grants = _read_auth_file(settings.auth_file) if settings.auth_file else {}
        if settings.knowledge_token:
            token = settings.knowledge_token.get_secret_value().encode()
            self._grants.setdefault(_sha256(token), _unrestricted("token"))
        self._anonymous = _unrestricted("anonymous") if _allows_anonymous(settings) else None
        if not (self._grants or self._anonymous or settings.auth_file):
            raise SetupError(
                "no authentication is set. Set AUWAI_KNOWLEDGE_TOKEN, or pass --auth-file FILE, "
                "or --allow-anonymous for a trial on this machine"
            )

    def grant_for(self, token: bytes) -> Grant:
        if token and self._grants:
            if grant := self._grants.get(_sha256(token)):
                return grant
            raise ApiError("unauthorized", "the token is not one that this service knows")
        if self._anonymous:
            return self._anonymous
        raise ApiError("unauthorized", "send a valid token as 'Authorization: Bearer TOKEN'")


def _sha256(token: bytes) -> str:
    return "sha256:" + hashlib.sha256(token).hexdigest()


def _unrestricted(principal: str) -> Grant:
    return Grant(Caller(principal=principal, repos=None), _ALL_SCOPES)


def _allows_anonymous(settings: Settings) -> bool:
    try:
        loopback = ipaddress.ip_address(settings.host).is_loopback
    except ValueError:
        loopback = settings.host == "localhost"
    if settings.allow_anonymous and not (loopback or settings.allow_anonymous_remote):
        raise SetupError(
            f"--allow-anonymous on {settings.host} would let in anyone who can reach it. "
            "Listen on loopback, set a token, or add --allow-anonymous-remote"
        )
    return settings.allow_anonymous


def _read_auth_file(path: Path) -> dict[str, Grant]:
    try:
        return _grants(json.loads(path.read_bytes(), object_pairs_hook=_without_repeats))
    except OSError as error:
        raise SetupError(f"cannot read the auth file {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise SetupError(f"the auth file {path} is not valid JSON: {error}") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"the auth file {path} is malformed: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) != len(pairs):
        raise ValueError("one token or key is given twice")
    return dict(pairs)


def _grants(document: object) -> dict[str, Grant]:
    """Errors name an entry by its place, because its key is a secret."""
    tokens = document.get("tokens") if isinstance(document, dict) else None
    if not isinstance(tokens, dict):
        raise ValueError('it must be an object like {"tokens": {"TOKEN": {…}}}')
    grants = {}
    for place, (spelt, entry) in enumerate(tokens.items(), start=1):
        token = spelt.strip()
        key = token.lower() if token.lower().startswith("sha256:") else _sha256(token.encode())
        if not token or not re.fullmatch("sha256:[0-9a-f]{64}", key):
            raise ValueError(
                f"entry {place}: its key must be a token, or sha256: and 64 hex digits"
            )
        if key in grants:
            raise ValueError(f"entry {place}: an earlier entry has the same token")
        try:
            grants[key] = _Entry.model_validate(entry).grant()
        except ValidationError as error:
            raise ValueError(f"entry {place}: {explain(error)}") from None
    return grants
