"""Claude Code."""

import os

from auwai.agents.hosts import events
from auwai.agents.hosts.events import Caller, Event, Payload, Reply
from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, Setup
from auwai.reading.tool_output import Listed, Printed

NEXT_STEP = "Start `claude` here, and accept the project's MCP server when it asks."

_TOOL_PREFIX = "mcp__auwai__"
_PREVIEW_CHARACTERS = 2000  # all that the model gets of an output that was saved to a file

_ADVICE = "Auwai records what you read, in session {0}."
# A subagent's shell has its parent's environment.
SHELL_ADVICE = _ADVICE + " Add `--session {0}` to any `auwai` command that you run in a shell."


def caller_in(payload: Payload) -> Caller:
    return Caller(payload.get("session_id", ""), payload.get("agent_id"), payload.get("cwd", ""))


def event_in(payload: Payload) -> Event | None:
    given, result = payload.get("tool_input", {}), payload.get("tool_response", {})
    match payload["hook_event_name"], payload.get("tool_name", ""):
        case "PreToolUse", tool if tool.startswith(_TOOL_PREFIX):
            # The server is not told which subagent calls it, or that `/clear` began a new session.
            return events.Calling(given)
        case "PostToolUse", "Read" if result.get("type") == "text":
            file = result["file"]
            lines = file["content"].split("\n")[: file["numLines"]]
            return Listed(file["filePath"], file["startLine"], lines)
        case "PostToolUse", "Bash":
            output = result["stdout"]
            if result.get("persistedOutputPath"):
                output = output[:_PREVIEW_CHARACTERS].rpartition("\n")[0]
            return Printed(given["command"], output)
        case "PostToolUseFailure", "Bash":
            return Printed(given["command"], payload["error"])
        case "SessionStart", _ if profile := os.environ.get("CLAUDE_ENV_FILE"):
            return events.Started(_ADVICE, profile)
    return turn_in(payload)


def turn_in(payload: Payload) -> Event | None:
    match payload["hook_event_name"]:
        case "SessionStart" | "SubagentStart":
            return events.Started(SHELL_ADVICE)
        case "UserPromptSubmit":
            return events.Asked(payload["prompt"])
        case "Stop" | "SubagentStop":
            answer = payload.get("last_assistant_message") or ""
            return events.Stopping(answer, bool(payload.get("stop_hook_active")))
        case "SessionEnd":
            return events.Ended()
    return None


def worded(reply: Reply, payload: Payload) -> Payload:
    if reply.objection:
        return {"decision": "block", "reason": reply.objection}
    said: Payload = {"hookEventName": payload["hook_event_name"]}
    if reply.arguments:
        return {"hookSpecificOutput": said | {"updatedInput": reply.arguments}}
    return {"hookSpecificOutput": said | {"additionalContext": reply.context}}


def hooks(path: str, setup: Setup, matchers: dict[str, str]) -> Hooks:
    """Those of a turn, and those for the tools in `matchers`."""

    def group(command: str, seconds: int = 15) -> Payload:
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}

    return Hooks(
        path,
        {
            **dict.fromkeys(
                ["SessionStart", "SubagentStart", "UserPromptSubmit"], group(setup.hook)
            ),
            **{name: {"matcher": tools, **group(setup.hook)} for name, tools in matchers.items()},
            **dict.fromkeys(["Stop", "SubagentStop"], group(setup.last_hook)),
            "SessionEnd": group(setup.hook, seconds=3),  # the most that Codex allows
        },
        prompt_event="UserPromptSubmit",
    )


def parts(setup: Setup) -> list[Part]:
    matchers = {
        "PreToolUse": f"{_TOOL_PREFIX}.*",
        "PostToolUse": "Read|Bash",
        "PostToolUseFailure": "Bash",
    }
    return [
        JsonServer(".mcp.json", {"type": "stdio", "command": "auwai", "args": ["mcp"]}),
        hooks(".claude/settings.json", setup, matchers),
        Instructions(".claude/rules/auwai.md"),
    ]
