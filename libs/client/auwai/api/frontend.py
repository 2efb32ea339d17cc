"""What the API leaves to the program around it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from auwai.advice import Wording
from auwai.workspace import Origin as Origin

if TYPE_CHECKING:
    from auwai.notes.note import Note
    from auwai.text.pages import Handout
    from auwai.text.view import View


class Frontend:
    """How results reach a caller. This one serves Python: it prints nothing and asks nothing."""

    wording = Wording()
    folder: Path | None = None  # where a relative path starts, before the root is tried
    is_heard = True  # somebody sees its warnings
    origin: Origin | None = None  # by which a hook will know the call

    def page_size(self, handout: Handout) -> int:
        """How many bytes a page will take, with all that goes with it."""
        from auwai.text.pages import page_view
        from auwai.text.view import plain

        return len(plain(page_view(handout, self.wording).lines).encode())

    def deliver(self, handout: Handout) -> bool:
        """Hand a page over. Returns whether it was taken, which earns the credit."""
        return True

    def when_taken(self, credit: Callable[[], None]) -> None:
        """The page has not been taken. Should that happen after the call, `credit` is due."""

    def note_size(self, note: Note) -> int:
        from auwai.text.notes import note_size

        return note_size(note)

    def size_of(self, result: object, view: View) -> int:
        """How many bytes a result will take."""
        from auwai.text.view import plain

        return len(plain(view.lines).encode())

    def indexing(self, done: int, total: int) -> None:
        """Some more of the changed files have been indexed."""

    def status(self, line: str) -> None:
        """Long work is getting on. An empty line says that it has ended."""

    def remark(self, message: str) -> None:
        """Something that is worth a line, and is no part of the result."""

    def warn(self, message: str) -> None:
        """Something that makes the result less than it seems. Python has it logged."""
        import logging

        logging.getLogger("auwai").warning(message)

    def confirm(self, question: str) -> bool:
        return False

    @contextmanager
    def interruptible(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """During this block, a caller who wants to stop in good order may call `interrupt`."""
        yield
