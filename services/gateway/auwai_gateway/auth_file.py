"""The auth file: its format, and reading it again when it changes."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field, ValidationError

from auwai_gateway.grants import Grant, Right, ScopeOrAll
from auwai_gateway.oidc import OidcSettings
from auwai_protocol.errors import SetupError
from auwai_protocol.fields import Id, Model, RepoId, explain
from auwai_protocol.ids import token_key
from auwai_runtime.reloading import Reloading


class TokenEntry(Model):
    """What the auth file says about one token."""

    model_config = ConfigDict(extra="forbid")

    principal: Id
    repos: list[RepoId] = Field(min_length=1)
    scopes: list[ScopeOrAll]


class Policy(NamedTuple):
    """A parsed auth file: the grants of its tokens, and its OpenID Connect settings."""

    grants: dict[str, Grant]  # by `token_key`
    oidc: OidcSettings | None


def follow_auth_file(path: Path) -> Reloading[Policy]:
    return Reloading("the auth file", partial(_read, path), partial(_parse, path))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SetupError(f"cannot read the auth file {path}: {error.strerror}") from None


def _parse(path: Path, content: bytes) -> Policy:
    try:
        return _policy(json.loads(content, object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise SetupError(f"the auth file {path} is not valid JSON: {error}") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"the auth file {path} is malformed: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) != len(pairs):
        raise ValueError("one token or key is given twice")
    return dict(pairs)


def _policy(document: object) -> Policy:
    sections = document if isinstance(document, dict) else {}
    tokens = sections.get("tokens", {} if "oidc" in sections else None)
    if not isinstance(tokens, dict):
        raise ValueError('it must be an object like {"tokens": {"TOKEN": {…}}}')
    try:
        oidc = OidcSettings.model_validate(sections["oidc"]) if "oidc" in sections else None
    except ValidationError as error:
        raise ValueError(f"oidc: {explain(error)}") from None
    return Policy(_grants(tokens), oidc)


def _grants(tokens: dict[str, Any]) -> dict[str, Grant]:
    """Errors name an entry by its place, because its key is a secret."""
    grants = {}
    for place, (spelt, fields) in enumerate(tokens.items(), start=1):
        token = spelt.strip()
        key = token.lower() if token.lower().startswith("sha256:") else token_key(token.encode())
        if not token or not re.fullmatch("sha256:[0-9a-f]{64}", key):
            raise ValueError(
                f"entry {place}: its key must be a token, or sha256: and 64 hex digits"
            )
        if key in grants:
            raise ValueError(f"entry {place}: an earlier entry has the same token")
        try:
            entry = TokenEntry.model_validate(fields)
        except ValidationError as error:
            raise ValueError(f"entry {place}: {explain(error)}") from None
        grants[key] = Grant(entry.principal, (Right.of(entry.repos, entry.scopes),))
    return grants
