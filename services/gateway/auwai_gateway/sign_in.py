"""Signing a browser in through the issuer: an authorization code, with PKCE.

The page holds the verifier and the state, so any replica can finish what another began. The gateway
calls the issuer for it, so the page needs no other host, and never sees a client secret.
"""

import asyncio
import logging
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
from aiohttp import web

from auwai_gateway.addresses import address_of
from auwai_gateway.auth import Authenticator
from auwai_gateway.bodies import received
from auwai_gateway.failures import Failures
from auwai_gateway.oidc import Issuer, SignInSettings, issuer_session
from auwai_gateway.requests import parse
from auwai_protocol import limits, routes
from auwai_protocol.errors import ApiError
from auwai_protocol.routes import Caller
from auwai_protocol.viewing import FinishSignIn, SignedIn, SignInAddress, SignInMethods
from auwai_runtime.http import encode, json_response

_NOBODY = Caller(principal="", repos=())
# To the issuer, for callers who have no token. More wait their turn: a refusal would let one
# caller shut out the rest.
_CALLS_AT_ONCE = 8
_BODY_BYTES = 16_384
_BODY_SECONDS = 10

log = logging.getLogger(__name__)


def add_sign_in(app: web.Application, auth: Authenticator, failures: Failures) -> None:
    sign_in = _SignIn(auth, failures)
    app.router.add_get(routes.SIGN_IN_METHODS.path, sign_in.methods)
    app.router.add_get(routes.START_SIGN_IN.path, sign_in.start)
    app.router.add_post(routes.FINISH_SIGN_IN.path, sign_in.finish)


class _SignIn:
    def __init__(self, auth: Authenticator, failures: Failures) -> None:
        self._auth, self._failures = auth, failures
        self._turns = asyncio.Semaphore(_CALLS_AT_ONCE)

    async def methods(self, _: web.Request) -> web.Response:
        issuer = self._auth.issuer()
        methods = SignInMethods(
            anonymous=self._auth.allows_anonymous,
            token=self._auth.has_tokens,
            issuer=issuer.settings.issuer if issuer and issuer.settings.sign_in else None,
        )
        return json_response(encode(methods))

    async def start(self, request: web.Request) -> web.Response:
        issuer, client = self._registration()
        asked = parse(routes.START_SIGN_IN, request, _NOBODY, b"")
        query = {
            "scope": "openid",
            **client.parameters,
            **({"prompt": "login"} if asked.ask_again else {}),
            **asked.model_dump(exclude={"ask_again"}),
            "client_id": client.client_id,
            "response_type": "code",
            "code_challenge_method": "S256",
        }
        async with self._turns:
            page = await _endpoint(issuer, "authorization_endpoint")
        url = f"{page}{'&' if '?' in page else '?'}{urlencode(query)}"
        return json_response(encode(SignInAddress(url=url)))

    async def finish(self, request: web.Request) -> web.Response:
        issuer, client = self._registration()
        if "Content-Encoding" in request.headers:
            raise ApiError("bad_request", "body: it must not be packed")
        short = request.clone(client_max_size=_BODY_BYTES)
        asked = parse(routes.FINISH_SIGN_IN, short, _NOBODY, await received(short, _BODY_SECONDS))
        try:
            async with self._turns:
                tokens = await _redeem(issuer, client, asked)
        except ApiError as refusal:
            if refusal.code != "unauthorized":
                raise
            raise await self._failures.answer_to(refusal, address_of(request), asked.code) from None
        answer = json_response(encode(SignedIn(token=await _accepted(issuer, tokens))))
        answer.headers["Cache-Control"] = "no-store"
        return answer

    def _registration(self) -> tuple[Issuer, SignInSettings]:
        issuer = self._auth.issuer()
        if not (issuer and issuer.settings.sign_in):
            raise ApiError("not_found", "the auth file has no oidc.sign_in")
        return issuer, issuer.settings.sign_in


async def _accepted(issuer: Issuer, tokens: dict[str, Any]) -> str:
    # Some issuers' access tokens are for their own API. Then the audience is the client's id.
    refusals = []
    for token in (tokens.get("access_token"), tokens.get("id_token")):
        if isinstance(token, str) and token.isascii() and token.count(".") == 2:
            try:
                await issuer.grant_for(token.encode())
            except ApiError as refusal:
                refusals.append(refusal)
            else:
                return _sendable(token)
    refusals.sort(key=lambda it: it.code == "unauthorized")  # any other reason says more
    raise refusals[0] if refusals else ApiError("unauthorized", "the issuer gave no JWT")


def _sendable(token: str) -> str:
    if len(token) > limits.TOKEN_BYTES:
        sizes = f"{len(token):,} bytes, and the limit is {limits.TOKEN_BYTES:,}"
        raise ApiError("too_large", f"the issuer's token has {sizes}; have it send fewer claims")
    return token


async def _endpoint(issuer: Issuer, name: str) -> str:
    try:
        return await issuer.endpoint(name)
    except Exception as error:
        raise _unreachable(issuer, error) from None


async def _redeem(issuer: Issuer, client: SignInSettings, asked: FinishSignIn) -> dict[str, Any]:
    form = {"grant_type": "authorization_code", "client_id": client.client_id, **dict(asked)}
    if "resource" in client.parameters:  # RFC 8707 has it in both requests
        form["resource"] = client.parameters["resource"]
    headers = {}
    if client.client_secret:
        pair = client.client_id, client.client_secret.get_secret_value()
        headers["Authorization"] = aiohttp.encode_basic_auth(*(quote(it, safe="") for it in pair))
    url = await _endpoint(issuer, "token_endpoint")
    try:
        async with (
            issuer_session() as session,
            session.post(url, data=form, headers=headers, allow_redirects=False) as response,
        ):
            answer = dict(await response.json(content_type=None))
    except Exception as error:
        raise _unreachable(issuer, error) from None
    if response.status != 200:
        reason = str(answer.get("error", response.status))
        raise ApiError("unauthorized", f"the issuer refused the code: {reason[:100]!a}")
    return answer


def _unreachable(issuer: Issuer, error: Exception) -> ApiError:
    log.warning("cannot sign in through %s: %r", issuer.settings.issuer, error)
    return ApiError("unavailable", "the issuer cannot be reached")
