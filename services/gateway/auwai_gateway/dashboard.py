"""Serves the dashboard's files. They hold no data, so they need no token."""

import hashlib
from functools import partial
from typing import NamedTuple

from aiohttp import web

from auwai_dashboard import StaticFile, file_names, read_file

_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    "require-trusted-types-for 'script'",  # with the next, no string can become markup
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old modules with new
}


class _File(NamedTuple):
    body: bytes
    kind: str
    version: str


def add_dashboard(app: web.Application) -> None:
    files = {name: _tagged(read_file(name)) for name in file_names()}
    app.router.add_get("/", partial(_serve, {"index.html": files.pop("index.html")}))
    app.router.add_get("/static/{name:.+}", partial(_serve, files))


def _tagged(file: StaticFile) -> _File:
    body = file.text.encode()
    return _File(body, file.media_type, hashlib.sha256(body).hexdigest()[:32])


async def _serve(files: dict[str, _File], request: web.Request) -> web.Response:
    if not (file := files.get(request.match_info.get("name", "index.html"))):
        raise web.HTTPNotFound
    headers = _HEADERS | {"ETag": f'"{file.version}"'}
    if any(tag.value == file.version for tag in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=file.body, headers=headers, content_type=file.kind, charset="utf-8")
