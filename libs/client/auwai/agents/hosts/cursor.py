"""Cursor. None of its permission hooks is used, since a fault in one would block the agent."""

import json

from auwai.agents.hosts import events
from auwai.agents.hosts.events import Caller, Event, Payload, Reply
from auwai.agents.hosts.parts import Hooks, Instructions, JsonServer, Part, Setup
from auwai.reading.tool_output import Listed, Printed

NEXT_STEP = "Open this folder in Cursor, and enable the server auwai in its MCP settings."

# Cursor does not say where it cuts an output for the model, so a long one earns nothing.
_LONGEST_OUTPUT = 10_000

_ADVICE = (
    "Auwai records what you read, in session {0}. Pass that as `session` to its tools, and as "
    "`--session` to its commands. Read the code that you will cite with its `read` tool."
)


def caller_in(payload: Payload) -> Caller:
    folders = [payload.get("cwd"), *payload.get("workspace_roots", [])]
    return Caller(payload["conversation_id"], None, next(filter(None, folders), ""))


def event_in(payload: Payload) -> Event | None:
    match payload["hook_event_name"], payload.get("tool_name"):
        case "sessionStart", _:
            return events.Started(_ADVICE)
        case "beforeSubmitPrompt", _:
            return events.Asked(payload["prompt"], takes_context=False)
        case "postToolUse", "Read":  # its result holds the length of the text, and not the text
            return Listed(payload["tool_input"]["file_path"], 1, None)
        case "postToolUse", "Shell":
            output = json.loads(payload["tool_output"]).get("output", "")
            if len(output) <= _LONGEST_OUTPUT:
                return Printed(payload["tool_input"]["command"], output)
        case "afterAgentResponse", _:
            return events.Said(payload["text"])
        case "stop", _:
            answer = None if payload["status"] == "completed" else ""
            return events.Stopping(answer, bool(payload.get("loop_count")))
        case "sessionEnd", _:
            return events.Ended()
    return None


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
        "afterAgentResponse": {"command": setup.last_hook},
        "stop": {"command": setup.last_hook},
        "sessionEnd": {"command": setup.hook},
    }
    return [
        JsonServer(".cursor/mcp.json", server),
        Hooks(".cursor/hooks.json", hooks, "beforeSubmitPrompt", version=1),
        Instructions(".cursor/rules/auwai.mdc", preamble="---\nalwaysApply: true\n---\n"),
    ]
