"""Runs `auwai` in a process that is forked with its modules loaded.

Loading them is most of a short command: the tests would spend minutes on it, and a fault that lands
there tests nothing.
"""

import gc
import multiprocessing
import os
import pkgutil
import re
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import auwai
from auwai.parsing.languages import grammar_for, language_of, rules_of, scope_grammar
from auwai.start import main
from auwai_protocol import routes

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__])
# Each start collects the statuses of ended processes, and two threads must not both take one.
_STARTING = threading.Lock()
_STORES = "database.sqlite", "database.postgres", "database.mysql", "queues.redis"


def _load() -> None:
    for module in pkgutil.walk_packages(auwai.__path__, "auwai."):
        if not module.name.startswith(("auwai.__main__", "auwai.mcp.")):  # the SDK is slow to load
            import_module(module.name)
    for name in ("bs4", "auwai_server", *(f"auwai_adapters.{store}" for store in _STORES)):
        import_module(name)
    for suffix in (".py", ".ts"):  # compiling a grammar's queries is half of a small index
        grammar_for(suffix, "")
        if (language := language_of(suffix, "")) and (rules := rules_of(language)):
            scope_grammar(language, rules)
    for route in (*routes.INGEST_ROUTES, *routes.JOB_ROUTES):
        route.request.model_rebuild()
        route.answer.model_rebuild()
    gc.freeze()  # or a child's first collection would copy all of it


_load()  # on import, which is all that the fork server does


def can_fork(environment: Mapping[str, str]) -> bool:
    """A variable that may change how Python starts needs an interpreter of its own."""
    return all(re.match("PATH|HOME|GIT_|AUWAI_", name) for name in environment)


class Forked:
    """Its output goes to pipes, which a full disk does not affect."""

    def __init__(
        self,
        words: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        *,
        clock_error: int = 0,
        afresh: bool = False,
    ) -> None:
        """`afresh` starts a new interpreter, which then takes its code from `PYTHONPATH`."""
        source, self._feed = _CONTEXT.Pipe(duplex=False)
        self._readers, writers = zip(*(_CONTEXT.Pipe(duplex=False) for _ in range(2)), strict=True)
        self._process = _start(words, folder, environment, (source, *writers), clock_error, afresh)
        self.pid: int | None = self._process.pid  # while it runs

    def finish(self, stdin: bytes = b"") -> tuple[int, str, str]:
        """Its exit status, its output and its errors."""
        with ThreadPoolExecutor() as pool:
            pool.submit(_fill, self._feed, stdin)
            output, errors = pool.map(_drain, self._readers)
        self.pid = None
        return _status_at_end(self._process), output, errors


class ForkedService:
    """Its output goes to a log. It has those of `subprocess.Popen`'s methods that end a process."""

    def __init__(self, words: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
        log.write_bytes(b"")
        files = os.devnull, os.devnull, log
        streams = [Connection(os.open(file, os.O_RDWR)) for file in files]
        self._process = _start(words, log.parent, environment, streams)
        self.terminate, self.kill = self._process.terminate, self._process.kill

    def poll(self) -> int | None:
        with _STARTING:
            return self._process.exitcode

    def wait(self) -> int:
        return _status_at_end(self._process)


def _start(
    words: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    streams: Sequence[Connection],
    clock_error: int = 0,
    afresh: bool = False,
) -> BaseProcess:
    arguments = words, folder, environment, streams, clock_error, afresh
    process = _CONTEXT.Process(target=_run, args=arguments)
    with _STARTING:
        process.start()
    for stream in streams:
        stream.close()
    return process


def _status_at_end(process: BaseProcess) -> int:
    wait([process.sentinel])
    with _STARTING:
        process.join()
    assert process.exitcode is not None
    return process.exitcode


def _fill(writer: Connection, data: bytes) -> None:
    with writer, suppress(BrokenPipeError), open(writer.fileno(), "wb", closefd=False) as stream:
        stream.write(data)


def _drain(reader: Connection) -> str:
    with reader, open(reader.fileno(), errors="replace", newline="", closefd=False) as stream:
        return stream.read()


def _run(
    words: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    streams: Sequence[Connection],
    clock_error: int,
    afresh: bool,
) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if afresh:
        os.execv(sys.executable, [sys.executable, "-m", "auwai", *words])
    if clock_error:
        true_time = time.time_ns
        time.time_ns = lambda: true_time() + clock_error * 10**9
        time.time = lambda: time.time_ns() / 10**9
    sys.argv[1:] = words
    main()
