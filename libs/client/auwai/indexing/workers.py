"""Analyses files in processes of their own.

A grammar is C code that may crash or spin on some odd file. That must not stop every command in
the checkout, so such a file is cut as plain text.
"""

import gc
import os
import pickle
import signal
from collections import deque
from collections.abc import Iterator

from auwai.errors import AuwaiError
from auwai.indexing.analysis import analyse
from auwai.indexing.records import Analysis, Task
from auwai_protocol.slices import slices

_FILES_PER_BATCH = 24
_CPU_SECONDS = 5  # for a file, and as many again for each megabyte: over ten times the usual


def analyse_all(tasks: list[Task]) -> Iterator[list[Analysis]]:
    batches = deque(slices(tasks, _FILES_PER_BATCH))
    while batches:
        if len(batches) > 1:
            from auwai.indexing.pool import on_all_cores  # slower to load than an edit to index

            yield from on_all_cores(_analyse_batch, batches)
        if batches:
            yield _surely(batches.popleft())


def _surely(tasks: list[Task]) -> list[Analysis]:
    """With one file at a time, a death points at its cause."""
    if (found := _in_a_child(tasks)) is not None:
        return found
    if len(tasks) > 1:
        return [each for task in tasks for each in _surely([task])]
    (task,) = tasks
    if not task.parse:
        raise AuwaiError(f"the process that was indexing {task.path} died")
    return _surely([task._replace(parse=False)])


def _in_a_child(tasks: list[Task]) -> list[Analysis] | None:
    """None if it died."""
    ours, theirs = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(ours)
            gc.disable()
            with os.fdopen(theirs, "wb") as pipe:
                try:
                    pipe.write(pickle.dumps(_analyse_batch(tasks)))
                except Exception as error:
                    pipe.write(pickle.dumps(error))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(theirs)
    with os.fdopen(ours, "rb") as answer:
        data = answer.read()
    if os.waitpid(child, 0)[1]:
        return None
    outcome: list[Analysis] | Exception = pickle.loads(data)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _analyse_batch(tasks: list[Task]) -> list[Analysis]:
    return [analyse(task, _allow_time) for task in tasks]


def _allow_time(size: int) -> None:
    """The signal ends the process, even in the middle of C code."""
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS * (1 + size / 1_000_000))
