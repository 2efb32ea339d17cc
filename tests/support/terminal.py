"""A real pseudo-terminal, and an emulator that shows what a person would see on it."""

import os
import pty
import select
import termios
from contextlib import contextmanager, suppress

import pyte

_PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, master, columns):
        self._master = master
        self.received = b""
        self.screen = pyte.Screen(columns, 60)
        self._stream = pyte.ByteStream(self.screen)

    @property
    def lines(self):
        return "\n".join(map(str.rstrip, self.screen.display)).rstrip().splitlines()

    def colour_of(self, word):
        row = next(number for number, line in enumerate(self.lines) if word in line)
        return self.screen.buffer[row][self.lines[row].index(word)].fg

    def type(self, keys):
        os.write(self._master, keys.encode())

    def wait_for(self, text):
        while not any(text in line for line in self.screen.display):
            assert self._receive(), self.lines

    def wait_until_closed(self):
        while self._receive():
            pass

    def _receive(self):
        assert select.select([self._master], [], [], _PATIENCE_SECONDS)[0], self.lines
        data = b""
        with suppress(OSError):  # how Linux says that the other end is closed
            data = os.read(self._master, 65536)
        self.received += data
        self._stream.feed(data)
        return data


@contextmanager
def terminal_running(start, columns=100):
    """`start` makes a process from the keyword arguments of `Popen`."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (60, columns))
    process = start(stdin=slave, stdout=slave, stderr=slave)
    os.close(slave)
    try:
        yield Terminal(master, columns)
    finally:
        process.kill()
        process.wait()
        os.close(master)


def on_terminal(checkout, *arguments, columns=100, **variables):
    """The terminal, once `auwai` has run on it."""

    def start(**streams):
        return checkout.start(*arguments, env={"TERM": "xterm"} | variables, **streams)

    with terminal_running(start, columns) as terminal:
        terminal.wait_until_closed()
    assert b"Traceback" not in terminal.received, terminal.lines
    return terminal
