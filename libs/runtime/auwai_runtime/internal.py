"""Both ends of the link from the gateway to a part in another process.

A call is a POST of two lines of JSON, the caller and the request, under the internal token.
"""

import asyncio
import hmac
import io
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from auwai_protocol import limits
from auwai_protocol.errors import ApiError
from auwai_protocol.fields import Model, explain
from auwai_protocol.routes import Caller, ErrorAnswer, Route
from auwai_runtime.http import bearer_token, encode, json_errors, json_response
from auwai_runtime.logs import PROBES, REQUEST_ID_HEADER, logging_requests, request_id
from auwai_runtime.part import LocalPart, health_of
from auwai_runtime.process import add_probes
from auwai_runtime.settings import Settings

log = logging.getLogger(__name__)

_TIMEOUT = aiohttp.ClientTimeout(connect=5, sock_read=limits.WAIT_SECONDS + 30)


def _path(route: Route[Any, Any]) -> str:
    return f"/internal/{route.method}{route.path.replace('{', '').replace('_id}', '')}"


def internal_app(
    part: LocalPart, settings: Settings, token: str, stopping: asyncio.Event
) -> web.Application:
    @web.middleware
    async def gateway_only(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in PROBES or hmac.compare_digest(bearer_token(request), token.encode()):
            return await handler(request)
        raise ApiError("unauthorized", "this is an inner service; call the gateway")

    async def answer(route: Route[Any, Any], request: web.Request) -> web.Response:
        # No size limit here: the gateway has applied it, and redaction may lengthen a body.
        caller, _, body = (await request.content.read()).partition(b"\n")
        try:
            call = Caller.model_validate_json(caller), route.request.model_validate_json(body)
        except ValidationError as error:
            raise ApiError("bad_request", explain(error)) from None
        return json_response(await part.call(route, *call))

    app = web.Application(middlewares=[logging_requests(settings), json_errors, gateway_only])
    app.add_routes(web.post(_path(route), partial(answer, route)) for route in part.handlers)
    add_probes(app, partial(health_of, part), stopping)
    return app


class RemotePart:
    """Ingest or jobs in another process, called over HTTP."""

    def __init__(self, name: str, url: str, session: aiohttp.ClientSession) -> None:
        self.name = name
        self._url = url.rstrip("/")
        self._session = session

    async def call(self, route: Route[Any, Any], caller: Caller, request: Model) -> bytes:
        body = encode(caller) + b"\n" + encode(request)
        try:
            async with self._session.post(
                self._url + _path(route),
                data=io.BytesIO(body),
                headers={REQUEST_ID_HEADER: request_id.get()},
            ) as response:
                answer = await response.read()
            if response.status == 200 and response.content_type == "application/json":
                return answer
            problem = ErrorAnswer.model_validate_json(answer).error
        except (aiohttp.ClientError, TimeoutError, ValidationError) as error:
            log.warning("%s did not answer: %s", self.name, type(error).__name__)
            raise ApiError("unavailable", f"the {self.name} service is unreachable") from None
        if problem.code == "unauthorized":  # the gateway's fault, not the caller's
            raise ApiError("unavailable", f"the {self.name} service has another internal token")
        raise ApiError(problem.code, problem.message)


@asynccontextmanager
async def remote_part(name: str, url: str, token: str) -> AsyncIterator[RemotePart]:
    async with aiohttp.ClientSession(
        headers={"Authorization": f"Bearer {token}"},
        connector=aiohttp.TCPConnector(limit=0),  # long polls must not starve other calls
        timeout=_TIMEOUT,
    ) as session:
        yield RemotePart(name, url, session)
