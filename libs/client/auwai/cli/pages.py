"""Printing a page of source so that only what arrives is credited."""

import array
import fcntl
import os
import select
import stat
import sys
import termios
from collections.abc import Callable, Iterator

import click

from auwai.cli.output import capture, plain, rendered, write
from auwai.cli.wording import place
from auwai.errors import AuwaiError
from auwai.reading.pages import DEFAULT_MAX_BYTES, Budget, Page

_DRAIN_POLLS, _POLL_MILLISECONDS = 250, 2

max_bytes_option = click.option(
    "--max-bytes",
    type=click.IntRange(min=0),
    default=DEFAULT_MAX_BYTES,
    show_default=True,
    help="The most to print, since agents' tools cut longer output. 0 means no limit.",
)


class Printer:
    def __init__(self, max_bytes: int, command_for_rest: Callable[[Page, list[str]], str]) -> None:
        self.budget = Budget(max_bytes, lambda page: len(self._render(page)))
        self._command_for_rest = command_for_rest
        self._option = [] if max_bytes == DEFAULT_MAX_BYTES else ["--max-bytes", str(max_bytes)]

    def print(self, page: Page) -> None:
        """Raises `BrokenPipeError` if the reader left before the end."""
        output = self._render(page)
        if not capture():
            write(output)
            _wait_until_taken(sys.stdout.fileno())
        elif len(output) <= self.budget.max_bytes:
            write(output)
        else:  # a tool's result would be cut, and the part that was cut would count as read
            path, line, _ = page.excerpts[0].span
            raise AuwaiError(f"{path}:{line} does not fit a page; run the command in a shell")

    def _render(self, page: Page) -> bytes:
        command = self._command_for_rest(page, self._option) if page.rest else None
        excerpts = [
            {
                "chunk_id": each.chunk.chunk_id,
                **each.span._asdict(),
                "text": "\n".join([*each.lines, ""]),
                "complete": each.complete,
            }
            for each in page.excerpts
        ]
        return rendered({"chunks": excerpts, "next": command}, _numbered(page, command))


def as_read_prints(page: Page) -> bytes:
    """As text, even under `--json`."""
    return plain(_numbered(page, None))


def _numbered(page: Page, command: str | None) -> Iterator[str]:
    for excerpt in page.excerpts:
        yield f"== {place(*excerpt.span)} [{excerpt.chunk.chunk_id[:12]}]"
        for number, line in enumerate(excerpt.lines, excerpt.span.start_line):
            yield f"{number}\t{line}"
    if command:
        yield f"== next: {command}"


def _wait_until_taken(descriptor: int) -> None:
    """A write to a pipe succeeds as soon as it is buffered, even if `head` then drops the rest.

    A reader that is merely slow gets the benefit of the doubt after half a second.
    """
    if not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        return
    closing, unread = select.poll(), array.array("i", [0])
    closing.register(descriptor, select.POLLERR)
    for attempt in range(_DRAIN_POLLS):
        closed = closing.poll(_POLL_MILLISECONDS if attempt else 0)
        fcntl.ioctl(descriptor, termios.FIONREAD, unread)
        if not unread[0]:
            return
        if closed:
            raise BrokenPipeError
