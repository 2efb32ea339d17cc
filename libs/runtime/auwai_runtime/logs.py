"""Logs, as text or as one JSON object to a line, and the id that joins a request's lines."""

import json
import logging
import re
import secrets
import sys
import time
from contextvars import ContextVar

from aiohttp import web
from aiohttp.typedefs import Handler

from auwai_protocol.terms import rfc3339
from auwai_runtime.settings import Settings

REQUEST_ID_HEADER = "X-Request-Id"
PRINCIPAL = web.RequestKey("principal", str)
CALLER_LEFT = 499  # the status that nginx logs for a request which nobody waited for
PROBES = ("/livez", "/readyz")

request_id: ContextVar[str] = ContextVar("request_id", default="")

_GIVEN_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")

log = logging.getLogger("auwai.requests")


class _Formatter(logging.Formatter):
    def __init__(self, role: str, *, as_json: bool) -> None:
        super().__init__()
        self._role, self._as_json = role, as_json

    def format(self, record: logging.LogRecord) -> str:
        time, message = rfc3339(int(record.created * 1000)), record.getMessage()
        fields = {"request_id": request_id.get(), **getattr(record, "fields", {})}
        fields = {name: value for name, value in fields.items() if value != ""}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            line = {"time": time, "level": record.levelname, "role": self._role, "message": message}
            return json.dumps(line | fields | ({"exception": trace} if trace else {}))
        details = "".join(f" {name}={json.dumps(value)}" for name, value in fields.items())
        return f"{time} {record.levelname} {message}{details}\n{trace}".rstrip()


def _without_request_bytes(record: logging.LogRecord) -> bool:
    """aiohttp's error for a malformed request quotes the line at fault, which may hold a token."""
    if record.exc_info:
        record.msg, record.args = "a request was dropped: %s", (type(record.exc_info[1]).__name__,)
        record.exc_info = None
    return True


def start_logging(settings: Settings) -> None:
    chosen = settings.log_format or ("text" if sys.stderr.isatty() else "json")
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings.role, as_json=chosen == "json"))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler])
    logging.getLogger("aiohttp.server").addFilter(_without_request_bytes)


def route_of(request: web.Request) -> str:
    """The route's pattern. A path or a query, as the caller wrote it, may hold anything."""
    resource = request.match_info.route.resource
    return f"{request.method} {resource.canonical}" if resource else "unknown"


@web.middleware
async def logged(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path in PROBES:
        return await handler(request)
    given, started = request.headers.get(REQUEST_ID_HEADER, ""), time.perf_counter()
    with_id = request_id.set(given if _GIVEN_ID.fullmatch(given) else secrets.token_hex(8))
    status = CALLER_LEFT
    try:
        response = await handler(request)
        response.headers[REQUEST_ID_HEADER] = request_id.get()
        status = response.status
        return response
    finally:
        fields = {
            "status": status,
            "millis": round((time.perf_counter() - started) * 1000, 1),
            "principal": request.get(PRINCIPAL, ""),
        }
        log.info(route_of(request), extra={"fields": fields})
        request_id.reset(with_id)
