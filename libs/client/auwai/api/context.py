"""What every call shares: opening the ledger, the refresh, and the tree of errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from auwai.api.frontend import Frontend
from auwai.arguments import storable
from auwai.checkout.identity import session_name
from auwai.errors import AuwaiError, BadInput, SystemFailure
from auwai.ledger import deliveries
from auwai.workspace import Caller, Workspace, open_workspace

if TYPE_CHECKING:
    from auwai.sync.lag import Subject

PathLike = str | os.PathLike[str]


class CallContext:
    """A checkout and its caller. Each call opens the ledger anew, so any thread may make one."""

    def __init__(
        self, root: Path, frontend: Frontend, session: str | None, author: str | None = None
    ) -> None:
        self.root, self.frontend = root, frontend
        self.caller = Caller(
            session, author, frontend.folder, frontend.wording, frontend.indexing, frontend.origin
        )
        self.is_closed = False

    @contextmanager
    def call(self) -> Iterator[None]:
        if self.is_closed:
            raise AuwaiError(f"this Auwai on {self.root} is closed")
        with system_failures():
            yield

    @contextmanager
    def workspace(self, *, refresh: bool = True, notes: bool = False) -> Iterator[Workspace]:
        """A call goes without the refresh only if no file bears on its result.

        `notes` is for one that shows the team's findings or notes.
        """
        with self.call(), open_workspace(self.root, self.caller) as work:
            if refresh:
                work.refresh()
                if deliveries.transcript_of(work.ledger, session_name(self.caller.session)):
                    from auwai.reading.settling import settle_transcript

                    settle_transcript(work)
            if notes:
                self.catch_up(work)
            yield work

    def catch_up(self, work: Workspace, subject: "Subject" = "notes") -> None:
        if work.config.is_team:
            from auwai.sync.lag import catch_up

            for warning in catch_up(work, subject):
                self.frontend.warn(warning)

    def warn_of_skipped(self, skipped: int) -> None:
        from auwai.sync.lag import skipped_warnings

        for warning in skipped_warnings(skipped):
            self.frontend.warn(warning)


@contextmanager
def system_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SystemFailure.of(error) from error


def typed_path(path: PathLike) -> str:
    text = storable("a path", os.fspath(path) if isinstance(path, os.PathLike) else path)
    if not text:
        raise BadInput("the path is empty")
    return text


def within(work: Workspace, path: PathLike | None) -> str:
    """The file or folder that a call is narrowed to. The root is `.`."""
    if path is None:
        return "."
    from auwai.reading.targets import file_or_folder

    return file_or_folder(work, typed_path(path))
