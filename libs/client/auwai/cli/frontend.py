"""The API, as the command line calls it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auwai.api.client import Auwai
from auwai.api.context import CallContext
from auwai.api.frontend import Frontend, Origin
from auwai.checkout.root import find_root
from auwai.cli.options import given, repo_option, wording
from auwai.cli.output import leave_closed_pipe, note, rendered, show
from auwai.cli.status_line import StatusLine

if TYPE_CHECKING:
    from auwai.notes.note import Note
    from auwai.text.pages import Handout
    from auwai.text.view import View

_FEWEST_FILES = 200  # that are worth a word about progress


def repo() -> Auwai:
    return Auwai(CallContext(find_root(repo_option()), _Terminal(), given("session")))


class _Terminal(Frontend):
    def __init__(self) -> None:
        self.wording, self._status = wording(), StatusLine()
        self.origin, self._fate = Origin("shell", sys.argv[1:]), "taken"
        with suppress(FileNotFoundError):  # with `--repo`, a deleted working folder does no harm
            self.folder = Path.cwd()

    def page_size(self, handout: Handout) -> int:
        from auwai.text.pages import page_view

        return len(rendered(_page_keys(handout), page_view(handout, self.wording).lines))

    def deliver(self, handout: Handout) -> bool:
        from auwai.cli import fates
        from auwai.text.pages import page_view

        show(_page_keys(handout), page_view(handout, self.wording))
        self._fate = fates.fate(sys.stdout.fileno())
        return self._fate == "taken"

    def when_taken(self, credit: Callable[[], None]) -> None:
        from auwai.cli import fates

        if self._fate == "dropped":
            leave_closed_pipe()
        if self._fate == "waiting":  # the child must not share an open ledger
            click.get_current_context().call_on_close(
                lambda: fates.watch(sys.stdout.fileno(), credit)
            )
        else:
            note("Nothing took the whole output, so it does not count as read.")

    def note_size(self, note: Note) -> int:
        return len(rendered(note, [])) + 1 if given("json") else super().note_size(note)

    def size_of(self, result: object, view: View) -> int:
        return len(rendered(result, view.lines))

    def indexing(self, done: int, total: int) -> None:
        if done == total or total >= _FEWEST_FILES:
            self.status(f"Indexing: {done:,} of {total:,} files" if done < total else "")

    def status(self, line: str) -> None:
        if line:
            self._status.show(line)
        else:
            self._status.close()

    def remark(self, message: str) -> None:
        note(message)

    warn = remark

    def confirm(self, question: str) -> bool:
        is_attended = sys.stdin.isatty() and sys.stderr.isatty() and not given("json")
        return is_attended and click.confirm(question, err=True)

    @contextmanager
    def interruptible(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """The first signal ends the work in good order, and a second one at once."""
        import signal

        numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
        caught = {n: old for n in numbers if (old := signal.getsignal(n)) != signal.SIG_IGN}

        def on_signal(*_: object) -> None:
            interrupt()
            for number in caught:
                signal.signal(number, signal.SIG_DFL)

        for number in caught:
            signal.signal(number, on_signal)
        try:
            yield
        finally:
            for number, handler in caught.items():
                signal.signal(number, handler)


def _page_keys(handout: Handout) -> dict[str, object]:
    page, rest, results, margin = handout
    keys: dict[str, object] = {} if results is None else {"results": results}
    keys |= {"ok": not margin.left, **margin._asdict()} if margin else {}
    keys |= {"chunks": page.chunks, "next": rest}
    return keys | {name: value for name in ("notices", "notes") if (value := getattr(page, name))}
