"""Locks and atomic writes, by which processes and threads share the files under `.auwai/`."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path, deadline: float | None = None) -> Iterator[None]:
    """Wait for every other holder. The system frees the lock of a process that dies.

    Raises `BlockingIOError` if the monotonic clock passes a deadline first.
    """
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        _acquire(descriptor, deadline)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # another thread's fork may have a copy of it
        os.close(descriptor)


def _acquire(descriptor: int, deadline: float | None) -> None:
    while deadline is not None and time.monotonic() < deadline:
        with suppress(BlockingIOError):
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.02)
    return fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if deadline is None else fcntl.LOCK_NB))


def replace_text(path: Path, text: str, mode: int = 0o666) -> None:
    """A reader sees the old text or the new, never a part."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    draft.touch(mode)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
