"""Codex. Its hooks follow Claude Code's, and it reads files through its shell alone."""

from auwai.agents.hosts.claude_code import caller_in, hooks, turn_in, worded
from auwai.agents.hosts.events import Event, Payload
from auwai.agents.hosts.parts import Instructions, Part, Setup, TomlServer
from auwai.checkout.identity import INHERITED
from auwai.reading.tool_output import Printed

__all__ = ["NEXT_STEP", "caller_in", "event_in", "parts", "worded"]

NEXT_STEP = "Start `codex` here, trust the project, and approve its hooks under /hooks."

# Codex gives a server none of the environment that is not named.
_VARIABLES = [
    *("AUWAI_AGENT_ID", "AUWAI_SESSION_ID", INHERITED, "AUWAI_KNOWLEDGE_URL", "AUWAI_REPO_ID"),
    *("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "XDG_STATE_HOME"),
]


def event_in(payload: Payload) -> Event | None:
    if payload["hook_event_name"] == "PostToolUse" and payload["tool_name"] == "Bash":
        return Printed(payload["tool_input"]["command"], payload["tool_response"])
    return turn_in(payload)


def parts(setup: Setup) -> list[Part]:
    server = {"command": "auwai", "args": ["mcp"], "env_vars": [setup.token_env, *_VARIABLES]}
    return [
        TomlServer(".codex/config.toml", server),
        hooks(".codex/hooks.json", setup, {"PostToolUse": "Bash"}),
        Instructions("AGENTS.md"),
    ]
