"""Logs, as text or as one JSON object to a line, and the id that joins a request's lines."""

import asyncio
import json
import logging
import random
import re
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic_core import to_json

from auwai_protocol.terms import rfc3339
from auwai_runtime.settings import Settings

REQUEST_ID_HEADER = "X-Request-Id"
PRINCIPAL = web.RequestKey("principal", str)
CALLER_LEFT = 499  # the status that nginx logs for a request which nobody waited for
PROBES = ("/livez", "/readyz")

request_id: ContextVar[str] = ContextVar("request_id", default="")

_GIVEN_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")

# Told each request's route, status and seconds.
Observer = Callable[[str, int, float], None]


class _Formatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        chosen = settings.log_format or ("text" if sys.stderr.isatty() else "json")
        self._role, self._as_json = settings.role, chosen == "json"

    def format(self, record: logging.LogRecord) -> str:
        fields = {"request_id": request_id.get()} if request_id.get() else {}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        message = _encodable(record.getMessage())
        return self.line(record.created, record.levelname, message, fields, _encodable(trace))

    def line(
        self, at: float, level: str, message: str, fields: Mapping[str, object], trace: str = ""
    ) -> str:
        time = rfc3339(int(at * 1000))
        if self._as_json:
            line = {"time": time, "level": level, "role": self._role, "message": message, **fields}
            if trace:
                line["exception"] = trace
            return to_json(line, ensure_ascii=True).decode()
        details = "".join(f" {name}={json.dumps(value)}" for name, value in fields.items())
        return f"{time} {level} {message}{details}\n{trace}".rstrip()


def _encodable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _without_request_bytes(record: logging.LogRecord) -> bool:
    """aiohttp's error for a malformed request quotes the line at fault, which may hold a token."""
    if record.exc_info:
        record.msg, record.args = "a request was dropped: %s", (type(record.exc_info[1]).__name__,)
        record.exc_info = None
    return True


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler])
    logging.getLogger("aiohttp.server").addFilter(_without_request_bytes)


def route_of(request: web.Request) -> str:
    """The route's pattern. A path or a query, as the caller wrote it, may hold anything."""
    resource = request.match_info.route.resource
    return f"{request.method} {resource.canonical}" if resource else "unknown"


class _Answered(NamedTuple):
    request: web.Request
    request_id: str
    status: int
    seconds: float
    at: float


def logging_requests(settings: Settings, observe: Observer | None = None) -> Middleware:
    """A middleware that logs requests itself, many at once, as `logging` is slow for each."""
    formatter, is_on = _Formatter(settings), logging.getLogger().isEnabledFor(logging.INFO)
    answered: list[_Answered] = []

    def record_all() -> None:
        lines, waiting = [], answered.copy()
        answered.clear()
        for request, own_id, status, seconds, at in waiting:
            route = route_of(request)
            if observe:
                observe(route, status, seconds)
            if is_on and request.path not in PROBES:
                fields = {"request_id": own_id, "status": status, "millis": round(seconds * 1e3, 1)}
                if principal := request.get(PRINCIPAL):
                    fields["principal"] = principal
                lines.append(formatter.line(at, "INFO", route, fields) + "\n")
        with suppress(OSError):  # a full disk must not stop the service
            sys.stderr.write("".join(lines))

    @web.middleware
    async def logged(request: web.Request, handler: Handler) -> web.StreamResponse:
        given, started = request.headers.get(REQUEST_ID_HEADER), time.perf_counter()
        own_id = given if given and _GIVEN_ID.fullmatch(given) else random.randbytes(8).hex()
        with_id, status = request_id.set(own_id), CALLER_LEFT
        try:
            response = await handler(request)
            response.headers[REQUEST_ID_HEADER] = own_id
            status = response.status
            return response
        finally:
            request_id.reset(with_id)
            if not answered:
                asyncio.get_running_loop().call_soon(record_all)
            seconds = time.perf_counter() - started
            answered.append(_Answered(request, own_id, status, seconds, time.time()))

    return logged
