"""The auth file: its format, and reading it again when it changes."""

import json
import logging
import re
import time
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, Field, ValidationError

from auwai_gateway.grants import Grant, Right, ScopeOrAll
from auwai_gateway.oidc import OidcSettings
from auwai_protocol.errors import SetupError
from auwai_protocol.fields import Id, Model, RepoId, explain
from auwai_protocol.ids import token_key

_RECHECK_SECONDS = 1.0

log = logging.getLogger(__name__)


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


class AuthFile:
    """The auth file, opened by name and compared by content, so any replacement is noticed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._content = self._read()
        self._policy = self._parse(self._content)
        self._checked_at = time.monotonic()
        self._complaint = ""

    def policy(self) -> Policy:
        if time.monotonic() - self._checked_at > _RECHECK_SECONDS:
            self._checked_at = time.monotonic()
            try:
                if (content := self._read()) != self._content:
                    self._policy, self._content = self._parse(content), content
                    log.info("the auth file has changed, and was read again")
                self._complaint = ""
            except SetupError as error:
                if str(error) != self._complaint:
                    log.error("%s; the last good one stays in force", error)
                self._complaint = str(error)
        return self._policy

    def _read(self) -> bytes:
        try:
            return self._path.read_bytes()
        except OSError as error:
            raise SetupError(f"cannot read the auth file {self._path}: {error.strerror}") from None

    def _parse(self, content: bytes) -> Policy:
        try:
            return _policy(json.loads(content, object_pairs_hook=_without_repeats))
        except json.JSONDecodeError as error:
            raise SetupError(f"the auth file {self._path} is not valid JSON: {error}") from None
        except (ValueError, RecursionError) as error:
            raise SetupError(f"the auth file {self._path} is malformed: {error}") from None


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
