"""GitHub Copilot CLI. Under Claude Code's names for events, it uses that host's names for tools."""

import re
import time
from collections.abc import Iterator

from auwai.agents.hosts import claude_code, events, records, results
from auwai.agents.hosts.claude_code import caller_in
from auwai.agents.hosts.events import Event, Payload, Reply
from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, Setup
from auwai.reading.tool_output import Matched, Printed, Returned, ToolOutput

__all__ = ["HOOKS_FILE", "NEXT_STEP", "caller_in", "event_in", "last_answer", "parts", "worded"]

NEXT_STEP = "Start `copilot` here, and trust the folder when it asks."
HOOKS_FILE = ".github/hooks/auwai.json"

_TOOL_PREFIX = "auwai-"
_TRANSCRIPT_SECONDS = 3
_GROUPED = re.compile(r"\[grep content: .* under (.*)\]\n")
_MATCH_COUNT = re.compile(r"(?m) \(\d+ match\(es\)\):$")


def event_in(payload: Payload) -> Event | None:
    match payload.get("hook_event_name"), payload.get("tool_name", ""):
        case "SessionStart", _:
            return events.Started(claude_code.SHELL_ADVICE)
        case "UserPromptSubmit", _:
            return events.Asked(payload["prompt"])
        case "PreToolUse", tool if tool.startswith(_TOOL_PREFIX):
            return events.Calling(payload["tool_input"])
        case "PostToolUse", tool:
            text = payload["tool_result"]["text_result_for_llm"]
            return _output_of(tool, payload["tool_input"], text)
        case "Stop", _:
            return events.Stopping(_answer_once_written(payload), claude_code.was_held(payload))
        case "SessionEnd", _:
            return events.Ended()
    return None


def _output_of(tool: str, given: Payload | str, text: str) -> ToolOutput | None:
    """Copilot has made its cuts before it calls a hook."""
    if isinstance(given, str):
        return results.patched(given) if tool == "Edit" else None
    match tool:
        case "Read" if "path" in given:
            return results.listed(given["path"], (given.get("view_range") or [1])[0], text)
        case "Bash":
            return Printed(given["command"], text)
        case "Grep" if given.get("output_mode") == "content":
            if grouped := _GROUPED.match(text):
                return Matched(_MATCH_COUNT.sub("", text[grouped.end() :]), grouped[1])
            return Matched(text)
        case "Edit" if "path" in given:
            return results.written(given["path"], given.get("new_str", ""))
        case "Write":
            return results.written(given["path"], given["file_text"], start_line=1)
    return Returned(text) if tool.startswith(_TOOL_PREFIX) else None


def _answer_once_written(stop: Payload) -> str:
    """The transcript is written a little late. It is up to date once it has this hook's start."""
    deadline = time.monotonic() + _TRANSCRIPT_SECONDS
    while stop.get("transcript_path") and time.monotonic() < deadline:
        starts = (it for it in _own_records(stop) if it.get("type") == "hook.start")
        if next(starts, {}).get("timestamp", "") >= stop["timestamp"]:
            break
        time.sleep(0.05)
    return last_answer(stop)


def last_answer(stop: Payload) -> str:
    """The end of a turn comes without its answer."""
    for record in _own_records(stop):
        match record:
            case {"type": "assistant.message", "data": {"content": str(text)}}:
                return text
            case {"type": "user.message"}:
                break
    return ""


def _own_records(stop: Payload) -> Iterator[Payload]:
    """Subagents share their parent's transcript."""
    return (it for it in records.newest_first(stop) if it.get("agentId") == stop.get("agent_id"))


def worded(reply: Reply, payload: Payload) -> Payload:
    if reply.objection:
        return {"decision": "block", "reason": reply.objection}
    if reply.arguments:
        return {"modifiedArgs": reply.arguments}
    return {"additionalContext": reply.context}


def parts(setup: Setup) -> list[Part]:
    def hook(command: str) -> Payload:
        return {"type": "command", "command": command, "timeout": 15}

    ours = f"{_TOOL_PREFIX}.*"
    hooks = {
        **dict.fromkeys(["SessionStart", "UserPromptSubmit"], hook(setup.hook)),
        # If this one fails the call is refused, so it is for no tools but Auwai's.
        "PreToolUse": {"matcher": ours, **hook(setup.hook)},
        "PostToolUse": {"matcher": f"Read|Bash|Grep|Edit|Write|{ours}", **hook(setup.hook)},
        "Stop": hook(setup.last_hook),
        "SessionEnd": hook(setup.hook),
    }
    return [
        JsonServer(".github/mcp.json", {"type": "stdio", "command": "auwai", "args": ["mcp"]}),
        Hooks(HOOKS_FILE, hooks, "UserPromptSubmit", version=1),
        Instructions(".github/copilot-instructions.md"),
    ]
