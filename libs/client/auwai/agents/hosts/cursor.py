"""Cursor. None of its permission hooks is used, since a fault in one would block the agent."""

import json

from auwai.agents.hosts import events, results
from auwai.agents.hosts.events import Caller, Event, Payload, Reply
from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, Setup
from auwai.reading.tool_output import Listed, Printed, Returned

NEXT_STEP = "Open this folder in Cursor, and enable the server auwai in its MCP settings."
HOOKS_FILE = ".cursor/hooks.json"

# Cursor does not say where it cuts an output for the model, so a long one earns nothing.
_LONGEST_OUTPUT = 10_000
# An edit of a file that is too large to compare is reported as the whole file.
_LONGEST_EDIT = 100_000


def caller_in(payload: Payload) -> Caller:
    folders = [payload.get("cwd"), *payload.get("workspace_roots", [])]
    return Caller(payload["conversation_id"], None, next(filter(None, folders), ""))


def event_in(payload: Payload) -> Event | None:
    match payload["hook_event_name"], payload.get("tool_name"):
        case "sessionStart", _:
            return events.Started(events.OWN_READS_ADVICE)
        case "beforeSubmitPrompt", _:  # the SDK takes a reply to this, and throws it away
            return events.Asked(payload["prompt"], takes_context=False)
        case "postToolUse", "Read":  # its result holds the length of the text, and not the text
            return Listed(payload["tool_input"]["file_path"], 1, None)
        case "postToolUse", "Shell":
            result = json.loads(payload["tool_output"])
            if (output := result.get("output", result.get("stdout"))) is not None:
                return _if_short(Printed(payload["tool_input"]["command"], output))
        case "postToolUseFailure", "Shell":
            return _if_short(Printed(payload["tool_input"]["command"], payload["error_message"]))
        case "afterMCPExecution", _ if payload.get("mcp_server_name", "").endswith("auwai"):
            return _if_short(Returned(results.text_in(json.loads(payload["result_json"]))))
        case "afterFileEdit", _:
            texts = (edit["new_string"] for edit in payload["edits"])
            typed = (text for text in texts if len(text) <= _LONGEST_EDIT)
            return results.written(payload["file_path"], *typed)
        case "afterAgentResponse", _:
            return events.Said(payload["text"])
        case "stop", _:
            answer = None if payload["status"] == "completed" else ""
            return events.Stopping(answer, bool(payload.get("loop_count")))
        case "sessionEnd", _:
            return events.Ended()
    return None


def _if_short(call: Printed | Returned) -> Event | None:
    return call if len(call.output) <= _LONGEST_OUTPUT else None


def worded(reply: Reply, payload: Payload) -> Payload:
    if reply.objection:
        return {"followup_message": reply.objection}
    return {"additional_context": reply.context}


def parts(setup: Setup) -> list[Part]:
    server = {
        "type": "stdio",
        "command": "auwai",
        "args": ["mcp", "--repo", "${workspaceFolder}"],
        "env": {setup.token_env: f"${{env:{setup.token_env}}}"},
    }
    hooks = {
        "sessionStart": {"command": setup.hook},
        "beforeSubmitPrompt": {"command": setup.hook},
        "postToolUse": {"command": setup.hook, "matcher": "Read|Shell"},
        "postToolUseFailure": {"command": setup.hook, "matcher": "Shell"},
        "afterMCPExecution": {"command": setup.hook},
        "afterFileEdit": {"command": setup.hook},
        "afterAgentResponse": {"command": setup.last_hook},
        "stop": {"command": setup.last_hook},
        "sessionEnd": {"command": setup.hook},
    }
    return [
        JsonServer(".cursor/mcp.json", server),
        Hooks(HOOKS_FILE, hooks, "beforeSubmitPrompt", version=1),
        Instructions(".cursor/rules/auwai.mdc", preamble="---\nalwaysApply: true\n---\n"),
    ]
