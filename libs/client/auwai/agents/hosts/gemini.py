"""Gemini CLI. It cuts a tool's output after the hook has seen it, so its cuts are made here too."""

import re
from pathlib import Path

from auwai.agents.hosts import claude_code, events, records, results
from auwai.agents.hosts.events import Caller, Event, Payload, Reply
from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, Setup
from auwai.reading.tool_output import Matched, Printed, Returned, ToolOutput

NEXT_STEP = "Start `gemini` here, and trust the folder when it asks."

_TOOL_PREFIX = "mcp_auwai_"
_MOST_BYTES = 64 * 1024 - 512  # of any result, less the notice that names the saved file
_HEAD, _TAIL = 8000, 32_000  # the characters that are kept of a command's output
_REPLY_ROOM = 2500  # a hook's notes are put at the end of the output before it is cut

_PARTIAL = re.compile(
    r"\nIMPORTANT: .*\nStatus: Showing lines (\d+)-.*\n.*\n\n--- FILE CONTENT.*\n"
)
_SHELL_FRAME = re.compile(r"\A(?:<untrusted_context>\n)?Output: ")
_HOOK_CONTEXT = re.compile(r"<hook_context>.*?</hook_context>", re.DOTALL)


def caller_in(payload: Payload) -> Caller:
    folder = payload.get("cwd", "")
    if payload.get("tool_name") == "run_shell_command":
        folder = str(Path(folder, payload["tool_input"].get("dir_path") or ""))
    return Caller(payload.get("session_id", ""), None, folder)


def event_in(payload: Payload) -> Event | None:
    match payload["hook_event_name"], payload.get("tool_name", ""):
        case "SessionStart", _:
            return events.Started(claude_code.SHELL_ADVICE)
        case "BeforeAgent", _:  # without a terminal, the welcome is put before the prompt
            return events.Asked(_HOOK_CONTEXT.sub("", payload["prompt"]).strip())
        case "BeforeTool", tool if tool.startswith(_TOOL_PREFIX):
            return events.Calling(payload["tool_input"])
        case "AfterTool", tool if not payload["tool_response"].get("error"):
            text = results.text_in(payload["tool_response"]["llmContent"])
            return _output_of(tool, payload["tool_input"], text)
        case "AfterAgent", _:
            return events.Stopping(_last_answer(payload), claude_code.was_held(payload))
        case "SessionEnd", _:
            return events.Ended()
    return None


def _last_answer(stop: Payload) -> str:
    """`prompt_response` is all that was said in the turn, with any answer that was held back."""
    whole: str = stop["prompt_response"]
    said = (it.get("content") for it in records.newest_first(stop) if it.get("type") == "gemini")
    last = next(said, None)
    is_its_end = isinstance(last, str) and last.strip() and whole.rstrip().endswith(last.rstrip())
    return str(last) if is_its_end else whole


def _output_of(tool: str, given: Payload, text: str) -> ToolOutput | None:
    match tool:
        case "read_file":
            text = _capped(text)
            if partial := _PARTIAL.match(text):
                return results.listed(given["file_path"], int(partial[1]), text[partial.end() :])
            return results.listed(given["file_path"], 1, text)
        case "run_shell_command":
            return Printed(given["command"], _SHELL_FRAME.sub("", _capped(_ends_of(text))))
        case "grep_search":
            return Matched(_capped(text), given.get("dir_path") or "")
        case "replace":
            return results.written(given["file_path"], given["new_string"])
        case "write_file":
            return results.written(given["file_path"], given["content"], start_line=1)
    return Returned(_capped(_ends_of(text))) if tool.startswith(_TOOL_PREFIX) else None


def _ends_of(text: str) -> str:
    if results.length(text) <= _HEAD + _TAIL - _REPLY_ROOM:
        return text
    head = results.start_of(text, _HEAD).rpartition("\n")[0]
    tail = results.start_of(text[::-1], _TAIL - _REPLY_ROOM)[::-1].partition("\n")[2]
    return f"{head}\n... [omitted] ...\n{tail}"


def _capped(text: str) -> str:
    if len(data := text.encode(errors="replace")) <= _MOST_BYTES:
        return text
    return data[:_MOST_BYTES].rpartition(b"\n")[0].decode()


def worded(reply: Reply, payload: Payload) -> Payload:
    if reply.arguments:
        return {"hookSpecificOutput": {"tool_input": reply.arguments}}
    return claude_code.worded(reply, payload)


def parts(setup: Setup) -> list[Part]:
    def group(command: str) -> Payload:
        return {"hooks": [{"type": "command", "command": command, "timeout": 15_000}]}

    tools = "read_file|run_shell_command|grep_search|replace|write_file"
    hooks = {
        **dict.fromkeys(["SessionStart", "BeforeAgent"], group(setup.hook)),
        "BeforeTool": {"matcher": f"^{_TOOL_PREFIX}", **group(setup.hook)},
        "AfterTool": {"matcher": f"^({tools})$|^{_TOOL_PREFIX}", **group(setup.hook)},
        "AfterAgent": group(setup.last_hook),
        "SessionEnd": group(setup.hook),
    }
    # A server loses each variable that is named like a secret, unless its `env` has it.
    server = {"command": "auwai", "args": ["mcp"], "env": {setup.token_env: f"${setup.token_env}"}}
    return [
        JsonServer(".gemini/settings.json", server),
        Hooks(".gemini/settings.json", hooks, "BeforeAgent"),
        Instructions("GEMINI.md"),
    ]
