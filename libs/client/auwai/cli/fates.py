"""Finds out whether anything has taken what was written to standard output."""

import os
import stat
import time
from collections.abc import Callable
from typing import Literal

from auwai.checkout import pipes

Fate = Literal["taken", "waiting", "dropped", "discarded"]

_PATIENCE_SECONDS, _WATCH_SECONDS = 0.5, 600


def fate(descriptor: int, seconds: float = _PATIENCE_SECONDS) -> Fate:
    """A write to a pipe succeeds as soon as it is buffered, even if the reader then drops it."""
    about = os.fstat(descriptor)
    if os.path.samestat(about, os.stat(os.devnull)):  # noqa: PTH116
        return "discarded"
    if not stat.S_ISFIFO(about.st_mode):
        return "taken"
    deadline, pause = time.monotonic() + seconds, 0.0005
    while True:
        unread = pipes.unread_bytes(descriptor)
        # A reader that wanted it all would be waiting for the end, which has not come yet.
        if not pipes.has_reader(descriptor):
            return "dropped" if unread else "discarded"
        if not unread or time.monotonic() > deadline:
            return "waiting" if unread else "taken"
        time.sleep(pause := min(pause * 1.5, 0.05))


def watch(descriptor: int, on_taken: Callable[[], None]) -> None:
    """A reader may wait for this process to end, so a child waits for the reader in its place.

    The child holds the pipe, so the reader sees its end only after `on_taken` has run.
    """
    if os.fork() == 0:
        try:
            for other in {0, 1, 2} - {descriptor}:
                os.dup2(os.open(os.devnull, os.O_RDWR), other)
            if fate(descriptor, _WATCH_SECONDS) == "taken":
                on_taken()
        finally:
            os._exit(0)
