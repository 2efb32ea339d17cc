"""What an agent needs in its files. Hooks import this too, so it holds no more than records."""

from typing import Any, NamedTuple


class Setup(NamedTuple):
    agent: str
    gate: bool
    token_env: str

    @property
    def hook(self) -> str:
        return f"auwai hook {self.agent}"

    @property
    def last_hook(self) -> str:
        """The one that sees the final answer."""
        return self.hook + " --gate" * self.gate


class JsonServer(NamedTuple):
    path: str
    entry: dict[str, Any]


class TomlServer(NamedTuple):
    path: str
    entry: dict[str, Any]


class Hooks(NamedTuple):
    path: str
    entries: dict[str, Any]  # by event: a hook, or a group with one in its `hooks`
    version: int | None = None


class Instructions(NamedTuple):
    path: str
    preamble: str = ""  # what the file starts with, if it is new


Part = JsonServer | TomlServer | Hooks | Instructions
