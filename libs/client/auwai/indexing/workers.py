"""Parses files in processes of their own.

A grammar is C code that may crash or spin on some odd file. That must not stop every command in
the checkout, so such a file is cut as plain text.
"""

import gc
import os
import pickle
import signal
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from auwai.errors import AuwaiError
from auwai.indexing import source
from auwai.indexing.listing import Listing
from auwai.parsing.analysis import analyse
from auwai.parsing.decoding import Skipped
from auwai.parsing.records import File, ParsedFile
from auwai_protocol.slices import slices

_FILES_PER_BATCH = 24
_CPU_SECONDS = 5  # for a file, and as many again for each megabyte: over ten times the usual


class Task(NamedTuple):
    """A file to parse."""

    path: str
    location: str  # to open
    stamp: str
    parse: bool = True
    data: bytes | None = None  # in place of what lies at `location`


def parse_all(listing: Listing, paths: list[str]) -> Iterator[list[ParsedFile]]:
    tasks = (Task(path, listing.location(path), listing.stamps[path]) for path in paths)
    return _parse_tasks(tasks)


def parse_texts(texts: Mapping[str, bytes]) -> Iterator[ParsedFile]:
    """Parse what is not on the disk, such as the files of a commit."""
    tasks = (Task(path, "", "", data=data) for path, data in texts.items())
    return (each for batch in _parse_tasks(tasks) for each in batch)


def _parse_tasks(tasks: Iterable[Task]) -> Iterator[list[ParsedFile]]:
    batches = deque(slices(tasks, _FILES_PER_BATCH))
    while batches:
        if len(batches) > 1:
            from auwai.indexing.pool import on_all_cores  # slower to load than an edit to index

            yield from on_all_cores(_parse_batch, batches)
        if batches:
            yield _isolating_crashes(batches.popleft())


def _isolating_crashes(tasks: list[Task]) -> list[ParsedFile]:
    """With one file at a time, a death points at its cause."""
    if (found := _in_a_child(tasks)) is not None:
        return found
    if len(tasks) > 1:
        return [each for task in tasks for each in _isolating_crashes([task])]
    (task,) = tasks
    if not task.parse:
        raise AuwaiError(f"the process that was indexing {task.path} died")
    return _isolating_crashes([task._replace(parse=False)])


def _in_a_child(tasks: list[Task]) -> list[ParsedFile] | None:
    """None if it died."""
    ours, theirs = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(ours)
            gc.disable()
            with os.fdopen(theirs, "wb") as pipe:
                try:
                    pipe.write(pickle.dumps(_parse_batch(tasks)))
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
    outcome: list[ParsedFile] | Exception = pickle.loads(data)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _parse_batch(tasks: list[Task]) -> list[ParsedFile]:
    return list(map(_parse, tasks))


def _parse(task: Task) -> ParsedFile:
    try:
        data = source.read_bytes(task.path, task.location) if task.data is None else task.data
    except Skipped as skip:
        return ParsedFile(File(task.path, task.stamp, skipped=skip.reason), [])
    _allow_time(len(data))
    return analyse(File(task.path, task.stamp, source.digest(data)), data, task.parse)


def _allow_time(size: int) -> None:
    """The signal ends the process, even in the middle of C code."""
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS * (1 + size / 1_000_000))
