"""Auwai's MCP server in an agent's TOML file."""

import tomllib
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Comment, InlineTable, Item, Table, Whitespace

from auwai.agents.hosts.parts import TomlServer
from auwai.agents.install.layout import appended
from auwai.errors import ConfigError

_SERVERS, _NAME = "mcp_servers", "auwai"
_HEADER_WAS_HERE = "\0"  # which no TOML file can hold


def added(part: TomlServer, text: str, newline: str) -> str:
    if _NAME in _settings(text)[_SERVERS]:
        return text
    table = tomlkit.dumps({_SERVERS: {_NAME: part.entry}})
    merged = appended(text, table.replace("\n", newline), newline)
    try:
        tomllib.loads(merged)
    except tomllib.TOMLDecodeError:
        raise ConfigError("mcp_servers is an inline table; write [mcp_servers.NAME]") from None
    return merged


def removed(part: TomlServer, text: str) -> str | None:
    """None if the file held nothing else. A server with other values is the user's, and stays."""
    others = _settings(text)
    if _unordered(others[_SERVERS].pop(_NAME, None)) != _unordered(part.entry):
        return text
    try:
        rest = _without_server(text)
        if _settings(rest) != others:
            return text
    except (TOMLKitError, ConfigError):  # tomlkit cannot read or write every valid file
        return text
    return rest if rest.strip() else None


def _settings(text: str) -> dict[str, Any]:
    try:
        settings = tomllib.loads(text, parse_float=str)  # as a float, nan is unequal to itself
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"it is not valid TOML: {error}") from None
    if not isinstance(settings.setdefault(_SERVERS, {}), dict):
        raise ConfigError("mcp_servers must be a table")
    return settings


def _unordered(server: object) -> object:
    """A formatter may sort the names of the variables, which changes nothing."""
    if isinstance(server, dict) and isinstance(names := server.get("env_vars"), list):
        return server | {"env_vars": sorted(names, key=str)}
    return server


def _without_server(text: str) -> str:
    document = tomlkit.parse(text)
    _cut(document, (_SERVERS, _NAME))
    rest, *pieces = document.as_string().split(_HEADER_WAS_HERE)
    for piece in pieces:
        lines = rest.split("\n")
        if not rest:
            piece = piece.lstrip("\r\n")
        elif len(lines) > 1 and not lines[-2].strip():  # the blank line that set the table apart
            del lines[-2]
        rest = "\n".join(lines) + piece
    return rest


def _cut(container: Container, keys: tuple[str, ...]) -> None:
    """Cut out every piece of a value: dotted keys and split tables give it several.

    `del` would also take the comments below a table, which tomlkit counts as that table's.
    """
    for at, (key, item) in enumerate(container.body):
        if key is None or key.key != keys[0]:
            continue
        if len(keys) > 1 and isinstance(item, Table):
            _cut(item.value, keys[1:])
        elif len(keys) > 1 and isinstance(item, InlineTable) and len(item) > 1:
            del item[keys[1]]
        else:
            has_header = isinstance(item, Table) and not key.is_dotted()
            kept = _HEADER_WAS_HERE * has_header + "".join(_comment_lines(item))
            container.body[at] = None, Whitespace(kept)


def _comment_lines(item: Item) -> Iterator[str]:
    """The comments that have a line of their own in a table, and the blank lines at its end."""
    body = item.value.body if isinstance(item, Table) else []
    last_value = max((at for at, (key, _) in enumerate(body) if key is not None), default=-1)
    for at, (_, each) in enumerate(body):
        if isinstance(each, Comment) or at > last_value:
            yield each.as_string()
