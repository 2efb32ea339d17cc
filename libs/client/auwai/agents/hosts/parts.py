"""What an agent needs in its files. Hooks import this too, so it holds no more than records."""

from typing import Any, NamedTuple


class Setup(NamedTuple):
    """The choices that an installation is made with."""

    agent: str
    gate: bool
    remember: bool
    token_env: str

    @property
    def hook(self) -> str:
        return f"auwai hook {self.agent}" + " --remember" * self.remember

    @property
    def last_hook(self) -> str:
        """The one that sees the final answer."""
        return f"auwai hook {self.agent}" + " --gate" * self.gate + " --remember" * self.remember


class JsonServer(NamedTuple):
    """The MCP server's entry in a JSON file."""

    path: str
    entry: dict[str, Any]


class TomlServer(NamedTuple):
    """The MCP server's entry in a TOML file."""

    path: str
    entry: dict[str, Any]


class Hooks(NamedTuple):
    """The hooks' entries in a JSON file."""

    path: str
    entries: dict[str, Any]  # by event: a hook, or a group with one in its `hooks`
    prompt_event: str
    version: int | None = None


class Instructions(NamedTuple):
    """The instructions for the agent, in a Markdown file."""

    path: str
    preamble: str = ""  # what the file starts with, if it is new


Part = JsonServer | TomlServer | Hooks | Instructions
