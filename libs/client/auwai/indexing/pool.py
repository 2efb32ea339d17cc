"""Spreads batches of files over all cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_MOST_WORKERS = 8  # one process stores the results, and cannot keep up with more
_BATCHES_AHEAD = 8  # for each worker but the first


def on_all_cores(work: Callable[[Batch], Result], batches: deque[Batch]) -> Iterator[Result]:
    """A batch leaves `batches` once it has its result. If a worker dies, the rest stay."""
    if multiprocessing.current_process().daemon:  # a caller's own pool, which may not have one
        return
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(batches))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _prepare)
    running: deque[Future[Result]] = deque()
    try:
        while batches:
            while len(running) < min(len(batches), (workers - 1) * _BATCHES_AHEAD + 1):
                running.append(pool.submit(work, batches[len(running)]))
            result = running.popleft().result()
            batches.popleft()
            yield result
    except BrokenProcessPool:
        return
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
