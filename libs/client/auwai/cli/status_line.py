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
        self._due = time.monotonic() + self._pause
        self._width = self._shown = 0
        self._stage = ""

    def show(self, line: str) -> None:
        """`line` starts with its stage and a colon. A terminal shows a new stage at once."""
        stage, is_due = line.partition(":")[0], time.monotonic() >= self._due
        if self._is_terminal:
            is_wanted = is_due or stage != self._stage
        else:
            is_wanted = is_due and self._shown < _LINES_IN_PIPE
        if is_wanted:
            self._shown += 1
            self._stage = stage
            self._due = time.monotonic() + self._pause
            end = "\r" if self._is_terminal else "\n"
            print(line.ljust(self._width), end=end, file=sys.stderr, flush=True)
            self._width = len(line) * self._is_terminal

    def close(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
