"""What differs between coding agents: their hooks' payloads, and their config files."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from auwai.agents.hosts.events import Caller, Event, Payload, Reply
from auwai.errors import BadInput

if TYPE_CHECKING:
    from auwai.agents.hosts.parts import Part, Setup

AGENTS = ("claude-code", "codex", "copilot", "cursor", "gemini")


class Host(Protocol):
    """A program that calls hooks: what its module in this package provides."""

    def caller_in(self, payload: Payload) -> Caller: ...

    def event_in(self, payload: Payload) -> Event | None: ...

    def worded(self, reply: Reply, payload: Payload) -> Payload: ...


class Agent(Host, Protocol):
    """A host that `auwai install` has files for."""

    NEXT_STEP: str

    def parts(self, setup: "Setup") -> Sequence["Part"]: ...


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise BadInput(f"no agent is called {name}; the agents are {', '.join(AGENTS)}")
    return cast(Agent, import_module(f"auwai.agents.hosts.{name.replace('-', '_')}"))
