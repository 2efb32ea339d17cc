"""Tells whoever waits that a long index run is getting on. A short one says nothing."""

import sys
import time

from auwai.indexing.indexer import Progress

_FEWEST_FILES = 200
_SECONDS_ON_TERMINAL, _SECONDS_IN_PIPE = 0.2, 5.0  # an agent pays for every line


def indexing_progress() -> Progress:
    is_terminal = sys.stderr.isatty()
    pause = _SECONDS_ON_TERMINAL if is_terminal else _SECONDS_IN_PIPE
    due = time.monotonic() + (0 if is_terminal else pause)

    def report(done: int, total: int) -> None:
        nonlocal due
        if total < _FEWEST_FILES:
            return
        line = f"Indexing: {done:,} of {total:,} files"
        if done == total:
            print(f"{' ' * len(line)}\r" * is_terminal, end="", file=sys.stderr, flush=True)
        elif time.monotonic() >= due:
            due = time.monotonic() + pause
            print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)

    return report
