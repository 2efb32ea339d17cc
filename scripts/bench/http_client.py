"""The least of an HTTP client, since the load shares the machine with the service."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any, TypeVar
from urllib.parse import urlsplit

import uvloop

Result = TypeVar("Result")

TOKEN = "token-for-benchmarks"

_LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d+)")


class HttpError(Exception):
    """An answer that is not 2xx."""


class HttpConnection:
    """One connection, kept open unless the server speaks HTTP/1.0."""

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url).hostname, urlsplit(url).port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, path: str, body: str = "") -> bytes:
        """A POST, or a GET if there is no body. Both are ASCII."""
        self._streams = reader, writer = self._streams or await asyncio.open_connection(
            *self._address
        )
        writer.write(
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: bench\r\n"
            f"Authorization: Bearer {TOKEN}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head)
        answer = await reader.readexactly(int(length[1])) if length else b""
        if head.startswith(b"HTTP/1.0"):
            self.close()
        if not head.startswith(b" 2", len("HTTP/1.1")):
            raise HttpError(f"{path}: {head.splitlines()[0].decode()} {answer.decode()}")
        return answer

    async def call(self, path: str, body: object = None) -> Any:
        return json.loads(await self.send(path, json.dumps(body) if body else ""))

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
            self._streams = None


def over_connection(url: str, work: Callable[[HttpConnection], Awaitable[Result]]) -> Result:
    async def connected() -> Result:
        with closing(HttpConnection(url)) as connection:
            return await work(connection)

    return uvloop.run(connected())
