"""Which host has really called a hook. Some also run the hooks in other hosts' files."""

import os
from pathlib import Path

from auwai.agents.hosts import Host
from auwai.agents.hosts.events import Payload


def calling_host(name: str, payload: Payload, installed: Host) -> Host | None:
    """None if the caller has Auwai's hooks in a file of its own, and so reports this twice.

    The payload decides, since an agent that is started from another's shell has its variables.
    """
    if name == "claude-code" and "cursor_version" in payload:
        from auwai.agents.hosts import cursor

        return None if _has_hooks(cursor.HOOKS_FILE, "cursor") else cursor
    is_copilot = "timestamp" in payload or "tool_result" in payload
    if name == "copilot" or (name == "claude-code" and is_copilot):
        from auwai.agents.hosts import copilot, vscode

        if name != "copilot" and _has_hooks(copilot.HOOKS_FILE, "copilot"):
            return None
        return vscode if vscode.has_sent(payload) else copilot
    return installed


def project_folder() -> Path | None:
    """Where the agent was started. A hook may be run wherever its shell has gone since."""
    named = os.environ.get("CLAUDE_PROJECT_DIR")  # other hosts set it too
    return Path(named).resolve() if named and Path(named).is_dir() else None


def _has_hooks(path: str, name: str) -> bool:
    start = project_folder() or Path.cwd()
    for folder in (start, *start.parents):
        if (folder / path).is_file():
            return f"auwai hook {name}".encode() in (folder / path).read_bytes()
        if (folder / ".git").exists():
            break
    return False
