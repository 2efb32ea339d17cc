"""Finds out whether anything has taken what was written to standard output."""

import array
import fcntl
import os
import select
import stat
import termios
import time
from collections.abc import Callable
from typing import Literal

Fate = Literal["taken", "waiting", "dropped", "discarded"]

_PATIENCE_SECONDS, _WATCH_SECONDS = 0.5, 600


def fate(descriptor: int, seconds: float = _PATIENCE_SECONDS) -> Fate:
    """A write to a pipe succeeds as soon as it is buffered, even if the reader then drops it."""
    about = os.fstat(descriptor)
    if os.path.samestat(about, os.stat(os.devnull)):  # noqa: PTH116
        return "discarded"
    if not stat.S_ISFIFO(about.st_mode):
        return "taken"
    watcher, deadline, pause = select.poll(), time.monotonic() + seconds, 0.0005
    watcher.register(descriptor, select.POLLOUT)
    while True:
        unread = _unread_bytes(descriptor)
        # A reader that wanted it all would be waiting for the end, which has not come yet.
        if any(events & (select.POLLERR | select.POLLHUP) for _, events in watcher.poll(0)):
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


def _unread_bytes(descriptor: int) -> int:
    """At the writing end, Linux tells by FIONREAD, and macOS by the size."""
    unread = array.array("i", [0])
    fcntl.ioctl(descriptor, termios.FIONREAD, unread)
    return max(unread[0], os.fstat(descriptor).st_size)
