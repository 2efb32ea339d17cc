"""What the system can tell of a pipe. Only here does the client tell Linux from macOS."""

import array
import fcntl
import os
import select
import termios


def unread_bytes(descriptor: int) -> int:
    """Of either end. At the writing end, Linux tells by FIONREAD, and macOS by the size."""
    unread = array.array("i", [0])
    fcntl.ioctl(descriptor, termios.FIONREAD, unread)
    return max(unread[0], os.fstat(descriptor).st_size)


def has_reader(writing_end: int) -> bool:
    """Without one, Linux reports an error, and macOS a hang-up."""
    return not _state(writing_end, 0) & (select.POLLERR | select.POLLHUP)


def wait_for_room(writing_end: int, seconds: float) -> None:
    _state(writing_end, seconds)


def _state(writing_end: int, seconds: float) -> int:
    watcher = select.poll()
    watcher.register(writing_end, select.POLLOUT)  # macOS reports nothing unless asked for this
    return sum(events for _, events in watcher.poll(seconds * 1000))
