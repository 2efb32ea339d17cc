"""Puts each kind of part into a file's text, and takes it out. All else is left as it is."""

from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, TomlServer
from auwai.agents.install import instructions, json_entries, toml_server
from auwai.agents.install.layout import newline_of


def added(parts: list[Part], text: str) -> str:
    """A server called auwai that is there already is the user's, and stays."""
    for part in parts:
        text = _with(part, text)
    return text


def removed(parts: list[Part], text: str) -> str | None:
    """None if the file held nothing else."""
    for part in parts:
        if (rest := _without(part, text)) is None:
            return None
        text = rest
    return text


def _with(part: Part, text: str) -> str:
    match part:
        case Instructions():
            return instructions.added(part, text, newline_of(text))
        case TomlServer():
            return toml_server.added(part, text, newline_of(text))
        case JsonServer() | Hooks():
            return json_entries.added(part, text, newline_of(text))


def _without(part: Part, text: str) -> str | None:
    match part:
        case Instructions():
            return instructions.removed(part, text)
        case TomlServer():
            return toml_server.removed(part, text)
        case JsonServer() | Hooks():
            return json_entries.removed(part, text, newline_of(text))
