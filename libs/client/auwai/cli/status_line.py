"""Tells whoever waits that long work is getting on. Short work says nothing."""

import sys
import time

_SECONDS_ON_TERMINAL, _SECONDS_IN_PIPE = 0.2, 5.0
_LINES_IN_PIPE = 2  # an agent pays for every one


class StatusLine:
    """A line on standard error, which a terminal writes over."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._pause = _SECONDS_ON_TERMINAL if self._is_terminal else _SECONDS_IN_PIPE
        self._due = time.monotonic() + (0 if self._is_terminal else self._pause)
        self._width = self._shown = 0

    def show(self, line: str) -> None:
        if time.monotonic() >= self._due and (self._is_terminal or self._shown < _LINES_IN_PIPE):
            self._shown += 1
            self._due = time.monotonic() + self._pause
            end = "\r" if self._is_terminal else "\n"
            print(line.ljust(self._width), end=end, file=sys.stderr, flush=True)
            self._width = len(line) * self._is_terminal

    def close(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
