"""Locks and atomic writes, by which processes and threads share the files under `.auwai/`."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for every other holder. The system frees the lock of a process that dies."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # another thread's fork may have a copy of it
        os.close(descriptor)


def replace_text(path: Path, text: str) -> None:
    """A reader sees the old text or the new, never a part."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
