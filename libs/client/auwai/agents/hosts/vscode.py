"""Copilot in VS Code. It has no files of its own, and runs Copilot CLI's and Claude Code's hooks.

What its tools give a hook is not known to be what the model got, so they earn nothing.
"""

from auwai.agents.hosts import claude_code, copilot, events
from auwai.agents.hosts.claude_code import caller_in
from auwai.agents.hosts.events import Event, Payload, Reply

__all__ = ["caller_in", "event_in", "has_sent", "worded"]


def has_sent(payload: Payload) -> bool:
    """The CLI names a transcript only as it stops, and then it gives a reason too."""
    has_transcript = "transcript_path" in payload and "stop_reason" not in payload
    return has_transcript or "tool_response" in payload


def event_in(payload: Payload) -> Event | None:
    match payload.get("hook_event_name"):
        case "SessionStart":
            return events.Started(events.OWN_READS_ADVICE)
        case "UserPromptSubmit":
            return events.Asked(payload["prompt"], takes_context=False)
        case "Stop":
            return events.Stopping(copilot.last_answer(payload), claude_code.was_held(payload))
    return None


def worded(reply: Reply, payload: Payload) -> Payload:
    said = claude_code.worded(reply, payload)
    return {"hookSpecificOutput": {"hookEventName": "Stop", **said}} if reply.objection else said
