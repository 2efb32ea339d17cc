"""Whose session and whose name a record goes under. Hooks load this before all else."""

import os

from auwai.arguments import bounded
from auwai_protocol import limits

# Set beside AUWAI_SESSION_ID where a hook chose that, and not the user.
INHERITED = "AUWAI_INHERITED_SESSION"


def session_name(given: str | None) -> str:
    return _named("the session's name", given, "AUWAI_SESSION_ID") or "default"


def agent_id(given: str | None) -> str | None:
    return _named("the author's name", given, "AUWAI_AGENT_ID")


def session_in_host(conversation: str, subagent: str | None) -> str:
    """An agent that another starts from its shell does not share that one's session."""
    chosen = os.environ.get("AUWAI_SESSION_ID", "").strip()
    if chosen == os.environ.get(INHERITED):
        chosen = ""
    return subagent or chosen or conversation


def _named(what: str, given: str | None, variable: str) -> str | None:
    if given is not None:
        return bounded(what, given, limits.ID_CHARS)
    text = os.fsencode(os.environ.get(variable, "")).decode(errors="replace").strip()
    return bounded(variable, text, limits.ID_CHARS) if text else None
