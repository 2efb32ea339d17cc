"""The dashboard's static files, which the gateway serves and the HTML report embeds."""

from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).with_name("static")
# Not `mimetypes`, which follows the host: a browser refuses a module of another type.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class StaticFile(NamedTuple):
    """A page, a module, a style sheet or an icon of the dashboard."""

    text: str
    media_type: str


def file_names() -> list[str]:
    """The name of every file, which is its path under `static/`, such as `map/tree.js`."""
    paths = (path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES)
    return sorted(path.relative_to(_FOLDER).as_posix() for path in paths)


def read_file(name: str) -> StaticFile:
    """The file that has one of the `file_names`."""
    path = _FOLDER / name
    return StaticFile(path.read_text(encoding="utf-8"), _MEDIA_TYPES[path.suffix])
