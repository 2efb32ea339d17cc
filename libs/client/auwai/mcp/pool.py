"""The processes that make the calls, each with one thread and one call at a time.

The indexer forks and a SQLite connection belongs to its thread, so neither may live in the server,
which has several. A process can also be ended: a cancelled read stops before it is credited.
"""

import json
import os
import subprocess
import sys
from contextlib import closing, suppress

import anyio
import anyio.to_thread

from auwai.mcp.requests import Outcome, Request

# With -P, a file in the checkout cannot pass itself off as one of Python's modules.
_WORKER = [sys.executable, "-P", "-m", "auwai.mcp.worker"]

_MOST_WORKERS = 4


class _Worker:
    def __init__(self) -> None:
        ours, theirs = os.pipe()
        self._replies = os.fdopen(ours, "rb")
        self.process = subprocess.Popen(
            [*_WORKER, str(theirs)],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            pass_fds=[theirs],
        )
        os.close(theirs)

    def ask(self, request: Request) -> bytes:
        """Empty if the process has ended."""
        assert self.process.stdin
        with suppress(OSError, ValueError):
            self.process.stdin.write(f"{json.dumps(request)}\n".encode())
            self.process.stdin.flush()
            return self._replies.readline()
        return b""

    def end(self) -> None:
        """A busy worker is ended twice at shutdown: by the pool, then by its cancelled call."""
        self.process.kill()
        with suppress(BrokenPipeError), self.process, closing(self._replies):
            pass


def run_detached(request: Request) -> None:
    """Make a call in a process that outlives this one. Nobody hears its outcome."""
    process = subprocess.Popen(
        [*_WORKER, "1"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert process.stdin
    with process.stdin as requests:
        requests.write(f"{json.dumps(request)}\n".encode())


class Pool:
    """A few workers, started when they are needed and kept for the next call."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._places = anyio.Semaphore(_MOST_WORKERS)

    async def run(self, request: Request) -> Outcome:
        async with self._places:
            worker, reply = self._take(), b""
            self._busy.add(worker)
            try:
                reply = await anyio.to_thread.run_sync(worker.ask, request, abandon_on_cancel=True)
            finally:
                self._busy.remove(worker)
                if reply.endswith(b"\n"):
                    self._idle.append(worker)
                else:
                    worker.end()
        if not reply.endswith(b"\n"):
            return Outcome("the process that ran this call died; try again", failed=True)
        return Outcome(*json.loads(reply))

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.end()

    def _take(self) -> _Worker:
        while self._idle:
            if (worker := self._idle.pop()).process.poll() is None:
                return worker
            worker.end()
        return _Worker()
