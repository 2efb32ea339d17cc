"""From a bearer token to what it may do."""

from auwai_gateway.auth_file import follow_auth_file
from auwai_gateway.grants import EVERYTHING, Grant
from auwai_gateway.oidc import Issuer
from auwai_protocol.errors import ApiError, SetupError
from auwai_protocol.ids import token_key
from auwai_runtime.settings import Settings, is_loopback

_OWN_GRANT = Grant("token", (EVERYTHING,))


class Authenticator:
    """Finds a token's grant. It holds and looks up hashes, so timing gives nothing away."""

    def __init__(self, settings: Settings) -> None:
        self._file = follow_auth_file(settings.auth_file) if settings.auth_file else None
        token = settings.knowledge_token
        self._own_token = token and token_key(token.get_secret_value().encode())
        self.has_tokens = bool(self._file or self._own_token)
        self.allows_anonymous = _allows_anonymous(settings)
        self._issuer: Issuer | None = None
        if not (self.has_tokens or self.allows_anonymous):
            raise SetupError(
                "no authentication is set. Set AUWAI_KNOWLEDGE_TOKEN, or pass --auth-file FILE, "
                "or --allow-anonymous for a trial on this machine"
            )

    async def grant_for(self, token: bytes) -> Grant:
        if not (token and self.has_tokens):
            if self.allows_anonymous:
                return Grant("anonymous", (EVERYTHING,))
            raise ApiError("unauthorized", "send a valid token as 'Authorization: Bearer TOKEN'")
        key = token_key(token)
        if self._file and (grant := self._file.current().grants.get(key)):
            return grant
        if key == self._own_token:
            return _OWN_GRANT
        if token.count(b".") == 2 and (issuer := self.issuer()):
            return await issuer.grant_for(token)
        raise ApiError("unauthorized", "the token is not one that this service knows")

    def issuer(self) -> Issuer | None:
        """The one that the auth file names now."""
        if not (oidc := self._file.current().oidc if self._file else None):
            return None
        self._issuer = self._issuer.under(oidc) if self._issuer else Issuer(oidc)
        return self._issuer


def _allows_anonymous(settings: Settings) -> bool:
    if settings.allow_anonymous and not (
        is_loopback(settings.host) or settings.allow_anonymous_remote
    ):
        raise SetupError(
            f"--allow-anonymous on {settings.host} would let in anyone who can reach it. "
            "Listen on loopback, set a token, or add --allow-anonymous-remote"
        )
    return settings.allow_anonymous
