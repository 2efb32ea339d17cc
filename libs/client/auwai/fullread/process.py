"""Runs a user's command on some input, and finds out whether it took all of it."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from auwai.checkout import pipes

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 3  # between SIGTERM and SIGKILL
_LARGEST_OUTPUT = 256 * 1024 * 1024  # so that a command in a loop cannot fill the disk

# Its input is a pipe that only this process holds, so it acts even if this process is killed.
_GUARD = 'read -r _ || kill -s KILL -- "-$0"'


class Command(NamedTuple):
    """A shell command, and where its output goes."""

    line: str  # for the shell
    folder: Path
    variables: Mapping[str, str]
    output: Path
    errors: Path
    timeout: float | None


class Exit(NamedTuple):
    """How a command ended."""

    status: int | None  # None if it had to be stopped
    problem: str | None


class InputPipe:
    """A pipe that offers each part only once the one before it has been taken.

    A write succeeds as soon as it is buffered, so this keeps the reading end open and looks at
    what is left in it. `head -1` empties a pipe too, in one read, but never asks for the next part.
    """

    def __init__(self, parts: Sequence[bytes], on_taken: Callable[[], None]) -> None:
        self._parts, self._on_taken = [memoryview(part) for part in parts], on_taken
        self.reading_end, self._writing_end = os.pipe()
        os.set_blocking(self._writing_end, False)
        self.is_taken = False

    def advance(self) -> None:
        """Do what can be done now, and wait a moment."""
        if self._parts and not self._parts[0] and not pipes.unread_bytes(self.reading_end):
            del self._parts[0]
            if not self._parts:
                self._on_taken()  # before the command sees the end, and can act on what it has
                self.is_taken = True
                os.close(self._writing_end)
        if self._parts and self._parts[0]:
            with suppress(BlockingIOError):
                self._parts[0] = self._parts[0][os.write(self._writing_end, self._parts[0]) :]
        if self._parts and self._parts[0]:
            pipes.wait_for_room(self._writing_end, _POLL_SECONDS)
        else:
            time.sleep(_POLL_SECONDS)

    def close(self) -> None:
        os.close(self.reading_end)
        if not self.is_taken:
            os.close(self._writing_end)


def execute(command: Command, pipe: InputPipe, should_stop: Callable[[], bool]) -> Exit:
    started = time.monotonic()
    with _running(command, pipe.reading_end) as process:
        while (status := process.poll()) is None:
            if should_stop():
                return Exit(None, "was stopped")
            if command.timeout and time.monotonic() - started > command.timeout:
                return Exit(None, f"timed out after {command.timeout:g} s")
            if _size(command.output) + _size(command.errors) > _LARGEST_OUTPUT:
                return Exit(None, f"printed over {_LARGEST_OUTPUT >> 20} MiB")
            pipe.advance()
    if status:
        how = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
        return Exit(status, how)
    pipe.advance()
    return Exit(0, None if pipe.is_taken else "exited without taking all its input")


def _size(file: Path) -> int:
    return file.stat().st_size


@contextmanager
def _running(command: Command, stdin: int) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, of which nothing outlives the block."""
    with command.output.open("wb") as output, command.errors.open("wb") as errors:
        process = subprocess.Popen(
            ["/bin/sh", "-c", "--", command.line],
            cwd=command.folder,
            env={**os.environ, **command.variables},
            stdin=stdin,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
    guard = None
    try:
        guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        yield process
    finally:
        _end_group(process)
        if guard:
            guard.communicate(b"\n")


def _end_group(leader: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _GRACE_SECONDS
    with suppress(ProcessLookupError, PermissionError):  # either says that nobody is left
        os.killpg(leader.pid, signal.SIGTERM)
        while time.monotonic() < deadline:
            leader.poll()
            os.killpg(leader.pid, 0)
            time.sleep(_POLL_SECONDS)
        os.killpg(leader.pid, signal.SIGKILL)
    leader.wait()
