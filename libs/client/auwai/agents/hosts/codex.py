"""Codex. Its hooks follow Claude Code's, and it reads files through its shell alone."""

import os

from auwai.agents.hosts import claude_code, results
from auwai.agents.hosts.claude_code import TOOL_PREFIX, hooks, turn_in, worded
from auwai.agents.hosts.events import Caller, Event, Payload
from auwai.agents.hosts.parts import Instructions, Part, Setup, TomlServer
from auwai.checkout.identity import INHERITED
from auwai.reading.tool_output import Printed, Returned

__all__ = ["NEXT_STEP", "caller_in", "event_in", "parts", "worded"]

NEXT_STEP = "Start `codex` here, trust the project, and approve its hooks under /hooks."

# Codex gives a server none of the environment that is not named.
_VARIABLES = [
    *("AUWAI_AGENT_ID", "AUWAI_SESSION_ID", INHERITED, "AUWAI_KNOWLEDGE_URL", "AUWAI_REPO_ID"),
    *("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "XDG_STATE_HOME"),
    "AUWAI_TOKEN_COMMAND",
]


def caller_in(payload: Payload) -> Caller:
    """In code mode a call returns to the model's script, which prints what it likes of it."""
    in_script = payload.get("tool_use_id", "").startswith("exec-")
    # With no transcript, nothing shows that the output arrived.
    transcript = (payload.get("transcript_path") or os.devnull) if in_script else None
    return claude_code.caller_in(payload)._replace(transcript=transcript)


def event_in(payload: Payload) -> Event | None:
    match payload["hook_event_name"], payload.get("tool_name", ""):
        case "PostToolUse", "Bash":
            return Printed(payload["tool_input"]["command"], payload["tool_response"])
        case "PostToolUse", "apply_patch" if "Success." in payload["tool_response"]:
            return results.patched(payload["tool_input"]["command"])
        case "PostToolUse", tool if tool.startswith(TOOL_PREFIX):
            return Returned(results.text_in(payload["tool_response"]))
    return turn_in(payload)


def parts(setup: Setup) -> list[Part]:
    server = {"command": "auwai", "args": ["mcp"], "env_vars": [setup.token_env, *_VARIABLES]}
    return [
        TomlServer(".codex/config.toml", server),
        hooks(".codex/hooks.json", setup, {"PostToolUse": f"Bash|apply_patch|{TOOL_PREFIX}.*"}),
        Instructions("AGENTS.md"),
    ]
