"""From a request's body to a JSON object, in bounded memory however small it was packed."""

import asyncio
import json
import re
import zlib
from contextlib import suppress
from typing import Any

from aiohttp import web
from pydantic_core import from_json

from auwai_protocol import limits
from auwai_protocol.errors import ApiError

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
# Up to the next comma or opening bracket outside a string. It matches anywhere, so never goes back.
_NEXT_MARK = re.compile(r'(?:[^",\[{]++|"(?:[^"\\]++|\\.?)*+"?)*+([,\[{]?)', re.DOTALL)


def json_body(request: web.Request, raw: bytes) -> dict[str, Any]:
    if (encoding := request.headers.get("Content-Encoding", "").lower()) not in ("", "identity"):
        raw = _unpacked(raw, encoding, request.client_max_size)
    try:
        if len(raw) > limits.BODY_CONTAINERS:
            _require_few_values(raw.decode(json.detect_encoding(raw), "surrogatepass"))
        body = _decoded(raw) if raw else {}
    except RecursionError:
        raise ApiError("bad_request", "body: it is nested too deeply") from None
    except ValueError as error:
        raise ApiError("bad_request", f"body: it is not valid JSON: {error}") from None
    if not isinstance(body, dict):
        raise ApiError("bad_request", "body: it must be a JSON object")
    return body


def _decoded(raw: bytes) -> object:
    """The faster parser refuses some that is allowed: UTF-16, a byte order mark, half a pair."""
    try:
        return from_json(raw, cache_strings="keys")
    except ValueError:
        return json.loads(raw)


def _too_large(limit: int) -> ApiError:
    return ApiError("too_large", f"the body is over {limit} bytes")


async def received(request: web.Request, patience: float) -> bytes:
    """Only a POST has a body."""
    if request.method != "POST":
        return b""
    length = request.content_length or 0
    if length > request.client_max_size:
        raise _too_large(request.client_max_size)
    try:
        if length and request.content.is_eof():  # it came with its headers
            return request.content.read_nowait()
        async with asyncio.timeout(patience):
            return await request.read()  # stops at the limit
    except TimeoutError:
        raise ApiError("too_slow", f"the body did not arrive in {patience:g} seconds") from None
    except web.HTTPRequestEntityTooLarge:
        raise _too_large(request.client_max_size) from None
    except web.RequestPayloadError:
        raise ApiError("bad_request", "body: it does not match its Transfer-Encoding") from None


def _unpacked(packed: bytes, encoding: str, limit: int) -> bytes:
    if encoding not in ("gzip", "deflate"):
        raise ApiError("bad_request", "body: its Content-Encoding must be gzip, deflate or none")
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    with suppress(zlib.error):
        raw = stream.decompress(packed, limit + 1)
        if len(raw) > limit:
            raise _too_large(limit)
        if not packed or (stream.eof and not stream.unused_data):
            return raw
    raise ApiError("bad_request", f"body: it is not one whole {encoding} stream")


def _require_few_values(text: str) -> None:
    """Two bytes such as `{}` take up to a hundred once parsed."""
    if _are_few(text.count(","), text.count("[") + text.count("{")):
        return
    commas = brackets = 0  # those in strings are only text, so count again without them
    for mark in _NEXT_MARK.finditer(text):
        commas += mark[1] == ","
        brackets += mark[1] in ("[", "{")
        if not _are_few(commas, brackets):
            raise ApiError(
                "too_large",
                f"the body has over {limits.BODY_VALUES:,} values, "
                f"or over {limits.BODY_CONTAINERS:,} objects and lists",
            )


def _are_few(commas: int, brackets: int) -> bool:
    return commas < limits.BODY_VALUES and brackets <= limits.BODY_CONTAINERS
