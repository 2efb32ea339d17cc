"""What a hook is told and what it answers, in the same terms for every agent."""

from typing import Any, NamedTuple

from auwai.checkout.identity import session_in_host
from auwai.reading.tool_output import ToolOutput

Payload = dict[str, Any]

# For a host that tells a hook neither what its reader returned nor who calls Auwai's tools.
OWN_READS_ADVICE = (
    "Your Auwai session is {0}. Pass that as `session` to its tools, and as `--session` to its "
    "commands. Auwai cannot see what your own file reader returns, so read the code that you "
    "will cite with its `read` tool."
)


class Caller(NamedTuple):
    """The conversation that an event comes from."""

    conversation: str
    subagent: str | None
    cwd: str
    transcript: str | None = None  # given if only it shows what the model got of this call

    @property
    def session(self) -> str:
        return session_in_host(self.conversation, self.subagent)


class Started(NamedTuple):
    """A conversation or a subagent has begun, resumed, or had its context compacted."""

    advice: str  # how this agent is to name its session; `{}` stands for the name
    shell_profile: str | None = None  # a file that the agent's later commands source


class Asked(NamedTuple):
    """The user has given the agent a prompt."""

    prompt: str
    takes_context: bool = True  # the host passes a hook's reply on to the model


class Calling(NamedTuple):
    """The agent is about to call one of Auwai's tools."""

    arguments: Payload


class Said(NamedTuple):
    """The agent has said something, which may be its final answer."""

    text: str


class Stopping(NamedTuple):
    """The agent is about to end its turn."""

    answer: str | None  # None for whatever was last `Said`
    was_held: bool


class Ended(NamedTuple):
    """The conversation is over."""


Event = Started | Asked | Calling | ToolOutput | Said | Stopping | Ended


class Reply(NamedTuple):
    """What a hook answers."""

    context: str = ""  # for the model to see
    objection: str = ""  # why it may not stop yet
    arguments: Payload | None = None  # in place of those of its call


class Options(NamedTuple):
    """The options that the hook's command was given."""

    gate: bool = False
    remember: bool = False
    repo: str | None = None
    session: str | None = None

    @property
    def checks_answers(self) -> bool:
        return self.gate or self.remember
