"""The dashboard's files. They hold no data, so they need no token."""

import hashlib
from functools import partial
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

_FOLDER = Path(__file__).with_name("static")
# Not `mimetypes`, which follows the host: a browser refuses a module of another type.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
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
    files = {
        path.relative_to(_FOLDER).as_posix(): _read(path)
        for path in _FOLDER.rglob("*")
        if path.suffix in _TYPES
    }
    app.router.add_get("/", partial(_serve, {"index.html": files.pop("index.html")}))
    app.router.add_get("/static/{name:.+}", partial(_serve, files))


def _read(path: Path) -> _File:
    body = path.read_bytes()
    return _File(body, _TYPES[path.suffix], hashlib.sha256(body).hexdigest()[:32])


async def _serve(files: dict[str, _File], request: web.Request) -> web.Response:
    if not (file := files.get(request.match_info.get("name", "index.html"))):
        raise web.HTTPNotFound
    headers = _HEADERS | {"ETag": f'"{file.version}"'}
    if any(tag.value == file.version for tag in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=file.body, headers=headers, content_type=file.kind, charset="utf-8")
