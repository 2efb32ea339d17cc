"""Answers and errors as HTTP responses, the same from every process."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from auwai_protocol.errors import HTTP_STATUS, ApiError
from auwai_protocol.fields import Model
from auwai_protocol.routes import ErrorAnswer, Problem
from auwai_runtime.logs import route_of

log = logging.getLogger(__name__)

_ERROR_HEADERS = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "rate_limited": {"Retry-After": "1"},
    "unavailable": {"Retry-After": "1"},
}


class TooManyFailures(ApiError):
    """A 429 in place of a 401. It keeps the challenge, by which a client knows to renew."""

    def __init__(self, message: str) -> None:
        super().__init__("rate_limited", message)


def json_response(body: bytes, status: int = 200) -> web.Response:
    return web.Response(body=body, status=status, content_type="application/json")


def encode(answer: Model) -> bytes:
    return answer.__pydantic_serializer__.to_json(answer)


def error_response(error: ApiError) -> web.Response:
    answer = ErrorAnswer(error=Problem(code=error.code, message=error.message))
    response = json_response(encode(answer), HTTP_STATUS[error.code])
    response.headers.update(_ERROR_HEADERS.get(error.code, {}))
    if isinstance(error, TooManyFailures):
        response.headers.update(_ERROR_HEADERS["unauthorized"])
    return response


@web.middleware
async def json_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        return error_response(error)
    except web.HTTPNotFound:
        return error_response(ApiError("not_found", "no such route"))
    except web.HTTPMethodNotAllowed as error:
        allowed = ", ".join(sorted(error.allowed_methods))
        response = error_response(ApiError("method_not_allowed", f"this route takes {allowed}"))
        response.headers["Allow"] = allowed
        return response
    except Exception:
        log.exception("%s failed", route_of(request))
        return error_response(ApiError("internal", "the service failed; its log has the cause"))


def bearer_token(request: web.Request) -> bytes:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip().encode(errors="surrogateescape") if scheme.lower() == "bearer" else b""
