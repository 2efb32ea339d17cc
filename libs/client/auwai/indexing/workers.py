"""Analyses files on all cores, in processes of their own.

A grammar is C code that may crash or spin on some odd file. That must not stop every command in
the checkout, so such a file is cut as plain text.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from auwai.errors import AuwaiError
from auwai.indexing.analysis import analyse
from auwai.indexing.records import Analysis, Task
from auwai_protocol.slices import slices

_MOST_WORKERS = 8  # one process stores the results, and cannot keep up with more
_FILES_PER_BATCH = 24
_BATCHES_AHEAD = 8  # for each worker but the first
_CPU_SECONDS = 5  # for a file, and as many again for each megabyte: over ten times the usual


def analyse_all(tasks: list[Task]) -> Iterator[list[Analysis]]:
    batches = deque(slices(tasks, _FILES_PER_BATCH))
    while batches:
        try:
            yield from _run(batches, min(os.cpu_count() or 1, _MOST_WORKERS, len(batches)))
        except BrokenProcessPool:
            yield from _singly(batches.popleft())


def _singly(tasks: list[Task]) -> Iterator[list[Analysis]]:
    """With one worker and one file at a time, a death points at its cause."""
    batches = deque([task] for task in tasks)
    while batches:
        try:
            yield from _run(batches, 1)
        except BrokenProcessPool:
            (task,) = batches[0]
            if not task.parse:
                raise AuwaiError(f"the process that was indexing {task.path} died") from None
            batches[0] = [task._replace(parse=False)]


def _run(batches: deque[list[Task]], workers: int) -> Iterator[list[Analysis]]:
    """A batch leaves `batches` once it has its result."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _prepare)
    running: deque[Future[list[Analysis]]] = deque()
    try:
        while batches:
            while len(running) < min(len(batches), (workers - 1) * _BATCHES_AHEAD + 1):
                running.append(pool.submit(_analyse_batch, batches[len(running)]))
            result = running.popleft().result()
            batches.popleft()
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)  # or it would hold the ledger's lock for ever

    threading.Thread(target=follow_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(100_000)


def _analyse_batch(tasks: list[Task]) -> list[Analysis]:
    return [analyse(task, _allow_time) for task in tasks]


def _allow_time(size: int) -> None:
    """The signal ends the process, even in the middle of C code."""
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS * (1 + size / 1_000_000))
