"""What happened during a run, as seen from outside the service. Times are the monotonic clock's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from auwai_adapters.queues import JobRecord

Rows = list[tuple[Any, ...]]


@dataclass
class Call:
    """A request on its way to the gateway, with the answer even if the client never got it."""

    member: str
    method: str
    path: str
    request: str
    began: float
    ended: float | None = None
    status: int | None = None
    reply: str = ""

    @property
    def action(self) -> str:
        """The last word of the call's path, such as `sync`, `claim` or `complete`."""
        return self.path.partition("?")[0].rpartition("/")[2]

    @cached_property
    def asked(self) -> Any:
        return json.loads(self.request or "{}")

    @property
    def answer(self) -> Any:
        return json.loads(self.reply)

    @property
    def has_succeeded(self) -> bool:
        return self.status in (200, 201)

    @property
    def has_written(self) -> bool:
        """An empty sync and an empty claim succeed without a write."""
        if self.method != "POST" or not self.has_succeeded:
            return False
        return bool(self.asked["events"] if self.action == "sync" else any(self.answer.values()))


@dataclass
class Command:
    """One run of `auwai`."""

    member: str
    arguments: list[str]
    began: float
    ended: float
    status: int
    errors: str


@dataclass
class Fault:
    """A fault that was injected, and when."""

    name: str
    began: float
    ended: float


class Era(NamedTuple):
    """What the stores held at a moment when no call was under way, as an operator was to act."""

    ended: float
    stored: dict[str, dict[str, Rows]]  # by team and kind
    jobs: list[JobRecord]


@dataclass
class History:
    """All the calls, commands and faults of one run."""

    calls: list[Call] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what the harness itself saw go wrong
    eras: list[Era] = field(default_factory=list)  # the last ends with the run
    purged: dict[str, str] = field(default_factory=dict)  # findings' texts, by id
    newest: dict[str, str] = field(default_factory=dict)  # each team's last pushed tree

    def by_era(self) -> Iterator[tuple["History", Era]]:
        """Each era, with only its own calls."""
        for began, era in zip([0.0, *(it.ended for it in self.eras)], self.eras, strict=False):
            calls = [call for call in self.calls if began <= call.began < era.ended]
            yield replace(self, calls=calls), era

    def successes(self, action: str) -> list[Call]:
        posts = (call for call in self.calls if call.method == "POST")
        return [call for call in posts if call.action == action and call.has_succeeded]
