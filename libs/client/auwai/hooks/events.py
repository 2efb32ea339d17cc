"""What a hook is told and what it answers, in the same terms for every agent."""

import os
from typing import Any, NamedTuple

Payload = dict[str, Any]

# Set beside AUWAI_SESSION_ID where a hook chose that, and not the user.
INHERITED = "AUWAI_INHERITED_SESSION"


class Caller(NamedTuple):
    conversation: str
    subagent: str | None
    cwd: str

    @property
    def session(self) -> str:
        """An agent that another starts from its shell does not share that one's session."""
        chosen = os.environ.get("AUWAI_SESSION_ID", "").strip()
        if chosen == os.environ.get(INHERITED):
            chosen = ""
        return self.subagent or chosen or self.conversation


class Started(NamedTuple):
    """A conversation or a subagent has begun, resumed, or had its context compacted."""

    advice: str  # how this agent is to name its session; `{}` stands for the name
    shell_profile: str | None = None  # a file that the agent's later commands source


class Calling(NamedTuple):
    """The agent is about to call one of Auwai's tools."""

    arguments: Payload


class Listed(NamedTuple):
    """The agent's own tool has returned lines of a file."""

    path: str
    start_line: int
    lines: list[str] | None  # None if the agent does not tell which


class Printed(NamedTuple):
    command: str
    output: str  # as much as the model was given


class Said(NamedTuple):
    text: str


class Stopping(NamedTuple):
    answer: str | None  # None for whatever was last `Said`
    was_held: bool


class Ended(NamedTuple):
    pass


Event = Started | Calling | Listed | Printed | Said | Stopping | Ended


class Reply(NamedTuple):
    context: str = ""  # for the model to see
    objection: str = ""  # why it may not stop yet
    arguments: Payload | None = None  # in place of those of its call


class Options(NamedTuple):
    gate: bool = False
    repo: str | None = None
    session: str | None = None
