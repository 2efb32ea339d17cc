"""Claude Code."""

import os

from auwai.agents.hosts import events, results
from auwai.agents.hosts.events import Caller, Event, Payload, Reply
from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, Setup
from auwai.reading.tool_output import Cells, Listed, Matched, Printed, Returned, ToolOutput

NEXT_STEP = "Start `claude` here, and accept the project's MCP server when it asks."

TOOL_PREFIX = "mcp__auwai__"
_LONGEST_SEARCH = 19_900  # 20,000 with the line on paging; a longer result is saved to a file
_PREVIEW_CHARACTERS = 2000  # all that the model gets of an output that was saved to a file

_ADVICE = "Auwai records what you read, in session {0}."
# A subagent's shell has its parent's environment.
SHELL_ADVICE = _ADVICE + " Add `--session {0}` to any `auwai` command that you run in a shell."


def caller_in(payload: Payload) -> Caller:
    return Caller(payload.get("session_id", ""), payload.get("agent_id"), payload.get("cwd", ""))


def event_in(payload: Payload) -> Event | None:
    given = payload.get("tool_input", {})
    match payload["hook_event_name"], payload.get("tool_name", ""):
        case "PreToolUse", tool if tool.startswith(TOOL_PREFIX):
            # The server is not told which subagent calls it, or that `/clear` began a new session.
            return events.Calling(given)
        case "PostToolUse", tool:
            return _output_of(tool, given, payload["tool_response"])
        case "PostToolUseFailure", "Bash":
            return Printed(given["command"], payload["error"])
        case "SessionStart", _ if profile := os.environ.get("CLAUDE_ENV_FILE"):
            return events.Started(_ADVICE, profile)
    return turn_in(payload)


def _output_of(tool: str, given: Payload, result: Payload) -> ToolOutput | None:
    match tool:
        case "Read" if result.get("type") == "text":
            file = result["file"]
            lines = file["content"].split("\n")[: file["numLines"]]
            return Listed(file["filePath"], file["startLine"], lines)
        case "Read" if result.get("type") == "notebook":
            file = result["file"]
            return Cells(file["filePath"], [cell["source"] for cell in file.get("cells", [])])
        case "Bash":
            output, was_saved = result["stdout"], result.get("persistedOutputPath")
            return Printed(given["command"], _preview(output) if was_saved else output)
        case "Grep" if result.get("mode") == "content":
            output = result.get("content", "")
            was_saved = results.length(output) > _LONGEST_SEARCH
            return Matched(_preview(output) if was_saved else output, given.get("path", ""))
        case "Edit" if not result.get("staged"):
            place = _start_line(result.get("originalFile") or "", given["old_string"])
            return results.written(given["file_path"], given["new_string"], start_line=place)
        case "Write" if not result.get("staged"):
            return results.written(given["file_path"], given["content"], start_line=1)
        case "NotebookEdit" if given.get("edit_mode") != "delete" and not result.get("error"):
            return results.written(given["notebook_path"], given["new_source"])
    return Returned(results.text_in(result)) if tool.startswith(TOOL_PREFIX) else None


def _preview(output: str) -> str:
    return results.start_of(output, _PREVIEW_CHARACTERS).rpartition("\n")[0]


def _start_line(original: str, replaced: str) -> int | None:
    """An edit of every occurrence has no one place, and changes lines that were never seen."""
    if not replaced or original.count(replaced) != 1:
        return None
    return original.count("\n", 0, original.index(replaced)) + 1


def turn_in(payload: Payload) -> Event | None:
    match payload["hook_event_name"]:
        case "SessionStart" | "SubagentStart":
            return events.Started(SHELL_ADVICE)
        case "UserPromptSubmit":
            return events.Asked(payload["prompt"])
        case "Stop" | "SubagentStop":
            answer = payload.get("last_assistant_message") or ""
            return events.Stopping(answer, was_held(payload))
        case "SessionEnd":
            return events.Ended()
    return None


def was_held(stop: Payload) -> bool:
    return bool(stop.get("stop_hook_active"))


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
    ours = f"{TOOL_PREFIX}.*|auwai-.*"  # Copilot runs these hooks too, and has its own names
    matchers = {
        "PreToolUse": ours,
        "PostToolUse": f"Read|Bash|Grep|Edit|Write|NotebookEdit|{ours}",
        "PostToolUseFailure": "Bash",
    }
    return [
        JsonServer(".mcp.json", {"type": "stdio", "command": "auwai", "args": ["mcp"]}),
        hooks(".claude/settings.json", setup, matchers),
        Instructions(".claude/rules/auwai.md"),
    ]
