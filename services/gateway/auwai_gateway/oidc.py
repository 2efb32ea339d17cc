"""JWTs from an OpenID Connect issuer: checking one, and mapping its claims to rights."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

import aiohttp
from pydantic import AfterValidator, ConfigDict, Field, SecretStr

from auwai_gateway.grants import Grant
from auwai_gateway.rules import Claims, Rule, name_in
from auwai_protocol import ids, limits
from auwai_protocol.errors import ApiError
from auwai_protocol.fields import Label, Model
from auwai_runtime.settings import is_loopback

if TYPE_CHECKING:  # with cryptography it takes 9 MB, which a service with no issuer can spare
    from jwt import PyJWK

# No HMAC: with it, anyone could sign a token with the issuer's public key.
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_ALGORITHMS += ["EdDSA"]
_CLOCK_SKEW_SECONDS = 30
_REFRESH_SECONDS = 300  # after which a key that the issuer has withdrawn stops working
_REFETCH_SECONDS = 5  # between fetches, however many unknown keys callers name

log = logging.getLogger(__name__)


def _secure(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (
        parts.scheme == "http" and is_loopback(parts.hostname or "")
    ):
        raise ValueError("must start with https://")
    return url


class Expired(ApiError):
    """The issuer did sign this token, so its bearer is not guessing, and needs only a new one."""


class SignInSettings(Model):
    """The dashboard, as a client that is registered with the issuer."""

    model_config = ConfigDict(extra="forbid")

    client_id: Label
    client_secret: SecretStr | None = None
    parameters: dict[str, str] = Field(default_factory=dict)  # of the request for a code


class OidcSettings(Model):
    """The auth file's `oidc` section: whose JWTs to accept, and what they may do."""

    model_config = ConfigDict(extra="forbid")

    issuer: Annotated[str, AfterValidator(_secure)]
    audience: Label
    jwks_url: Annotated[str, AfterValidator(_secure)] | None = None  # by default, discovered
    principal_claim: Label = "sub"
    rules: list[Rule]
    sign_in: SignInSettings | None = None


class Issuer:
    """An OpenID Connect issuer, with the signing keys that were fetched from it."""

    def __init__(self, settings: OidcSettings) -> None:
        self.settings = settings
        self._keys: list[PyJWK] = []
        self._tried_at = self._fetched_at = -math.inf
        self._has_failed = False
        self._fetching: asyncio.Task[None] | None = None
        self._discovered: dict[str, Any] = {}
        self._discovered_at = -math.inf

    def under(self, settings: OidcSettings) -> "Issuer":
        """This issuer with new settings. Its keys are kept if their source is the same."""
        if (settings.issuer, settings.jwks_url) != (self.settings.issuer, self.settings.jwks_url):
            return Issuer(settings)
        self.settings = settings
        return self

    async def grant_for(self, token: bytes) -> Grant:
        import jwt

        try:
            key = await self._key(jwt.get_unverified_header(token).get("kid"))
            claims = jwt.decode(
                token,
                key.key,
                _ALGORITHMS,
                issuer=self.settings.issuer,
                audience=self.settings.audience,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud"]},
            )
        except jwt.ExpiredSignatureError:
            raise Expired("unauthorized", "the token was refused: it has expired") from None
        except jwt.PyJWTError as error:
            raise ApiError("unauthorized", f"the token was refused: {error}") from None
        except (TypeError, ValueError, OverflowError, RecursionError):  # its key is of another kind
            raise ApiError("unauthorized", "the token was refused: it is malformed") from None
        if not (name := name_in(claims, self.settings.principal_claim)):
            raise ApiError("unauthorized", f"the token has no {self.settings.principal_claim}")
        rights = tuple(filter(None, (rule.right_for(claims) for rule in self.settings.rules)))
        if not rights:
            raise _no_access(claims)
        return Grant(_principal(f"oidc:{name}"), rights)

    async def endpoint(self, name: str) -> str:
        """A URL from the issuer's discovery document, which is kept as long as its keys are."""
        is_fresh = time.monotonic() - self._discovered_at <= _REFRESH_SECONDS
        if not (is_fresh and name in self._discovered):
            url = self.settings.issuer.rstrip("/") + "/.well-known/openid-configuration"
            self._discovered, self._discovered_at = dict(await _get(url)), time.monotonic()
        return _secure(self._discovered[name])

    async def _key(self, key_id: str | None) -> "PyJWK":
        now = time.monotonic()
        is_wanted = not self._named(key_id) or now - self._fetched_at > _REFRESH_SECONDS
        is_idle = self._fetching is None or self._fetching.done()
        if is_wanted and is_idle and now - self._tried_at > _REFETCH_SECONDS:
            self._tried_at, self._fetching = now, asyncio.create_task(self._fetch_keys())
        # An issuer that has failed holds up no known key.
        if self._fetching and is_wanted and not (self._has_failed and self._named(key_id)):
            await asyncio.shield(self._fetching)
        if key := self._named(key_id):
            return key
        if not self._keys:
            raise ApiError("unavailable", "the keys of the token's issuer cannot be fetched")
        raise ApiError("unauthorized", "the token was not signed with a key of the issuer")

    def _named(self, key_id: str | None) -> "PyJWK | None":
        if key_id is None and len(self._keys) == 1:
            return self._keys[0]
        return next((key for key in self._keys if key.key_id == key_id), None)

    async def _fetch_keys(self) -> None:
        """Fetch the issuer's keys. After a failure, the keys from before stay."""
        import jwt

        try:
            key_set = await _get(self.settings.jwks_url or await self.endpoint("jwks_uri"))
            keys = jwt.PyJWKSet.from_dict(key_set).keys
        except Exception as error:
            log.warning("cannot fetch the keys of %s: %r", self.settings.issuer, error)
            self._has_failed = True
        else:
            self._has_failed = False
            self._keys = [key for key in keys if key.public_key_use in (None, "sig")]
            self._fetched_at = time.monotonic()


@asynccontextmanager
async def issuer_session() -> AsyncIterator[aiohttp.ClientSession]:
    async with asyncio.timeout(10), aiohttp.ClientSession(trust_env=True) as session:
        yield session


async def _get(url: str) -> Any:
    async with (
        issuer_session() as session,
        session.get(url, allow_redirects=False, raise_for_status=True) as response,
    ):
        return await response.json(content_type=None)


def _no_access(claims: Claims) -> ApiError:
    message = "the token is good, but no rule gives its claims any access"
    if "_claim_names" in claims or "hasgroups" in claims:  # as Entra does past 200 groups
        message += "; its issuer has left out claims, as for someone who is in too many groups"
    return ApiError("forbidden", message)


def _principal(name: str) -> str:
    """A JWT's principal, in which long names that start alike stay different."""
    return (
        name
        if len(name) <= limits.ID_CHARS
        else f"{name[: limits.ID_CHARS - 33]}~{ids.digest(name)}"
    )
