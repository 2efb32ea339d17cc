"""Finds out whether the reader of a pipe has taken what was written to it."""

import array
import fcntl
import os
import select
import stat
import termios

_POLLS, _POLL_MILLISECONDS = 250, 2


def was_taken(descriptor: int) -> bool:
    """A write to a pipe succeeds as soon as it is buffered, even if `head` then drops the rest.

    A reader that is merely slow gets the benefit of the doubt after half a second.
    """
    if not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        return True
    closing, unread = select.poll(), array.array("i", [0])
    closing.register(descriptor, select.POLLERR)
    for attempt in range(_POLLS):
        closed = closing.poll(_POLL_MILLISECONDS if attempt else 0)
        fcntl.ioctl(descriptor, termios.FIONREAD, unread)
        if closed or not unread[0]:
            return not unread[0]
    return True
