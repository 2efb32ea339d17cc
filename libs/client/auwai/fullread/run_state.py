"""What the threads of a run share: its options, and whether it is to go on."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from auwai.errors import AuwaiError
from auwai.fullread.process import Exit
from auwai.reading.pages import Page

T = TypeVar("T")

_PASSING = ("unreachable", "unavailable", "rate_limited", "too_slow", "internal")
_CANNOT_RUN = (126, 127)  # the shell's statuses for a program that it cannot start or find
_RETRY_SECONDS = 1


class RunOptions(NamedTuple):
    """What a run is to do."""

    command: str
    prompt: str
    render: Callable[[Page], bytes]
    remote: bool
    workers: int
    name: str  # of the workers, before their numbers
    lease_seconds: int
    timeout: float | None
    outage_seconds: float
    max_failures: int
    limit: int | None
    retry_failed: bool


class RunState:
    """Whether a run is to go on, and which of its leases still hold."""

    def __init__(self, max_failures: int) -> None:
        self.is_interrupted = False  # plain, because a signal handler sets it
        self.stopped: str | None = None  # why no more jobs are to be claimed
        self.lost: set[str] = set()  # the tokens of leases that no longer hold
        self._lock = threading.Lock()
        self._max_failures, self._failures, self._has_worked = max_failures, 0, False

    def interrupt(self) -> None:
        self.is_interrupted = True

    def stop(self, reason: str) -> None:
        self.stopped = self.stopped or reason

    def succeeded(self) -> None:
        with self._lock:
            self._failures, self._has_worked = 0, True

    def blames_the_job(self, ended: Exit) -> bool:
        """Count a failure. A command that is broken in itself must not use up the plan's jobs."""
        with self._lock:
            if ended.status in _CANNOT_RUN and not self._has_worked:
                self.stop("the command cannot be run")
                return False
            self._failures += 1
            if self._failures == self._max_failures:
                self.stop(f"the command has failed on {self._failures} in a row")
            return self._failures <= self._max_failures


def may_pass(error: AuwaiError) -> bool:
    return error.code in _PASSING


def patiently(call: Callable[[], T], seconds: float, state: RunState) -> T:
    """Try again for as long as an outage of the service may last."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return call()
        except AuwaiError as error:
            if not may_pass(error) or state.is_interrupted or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_SECONDS)
