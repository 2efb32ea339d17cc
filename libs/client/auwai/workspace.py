"""What every feature works in: a checkout, its config and its ledger, opened for one caller."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from auwai.advice import Wording
from auwai.checkout import identity
from auwai.checkout.config import Config, checked_repo_id, config_of
from auwai.checkout.root import as_typed, spellings
from auwai.checkout.sessions import Session
from auwai.indexing.indexer import Progress, refresh
from auwai.indexing.worktrees import siblings
from auwai.ledger import Ledger, open_ledger
from auwai.ledger.borrowing import has_synced_as_first_release
from auwai.ledger.deliveries import Route


class Origin(NamedTuple):
    """The kind of call that a hook may report later, and its arguments if it is a command."""

    route: Route
    words: Sequence[str] = ()


class Caller(NamedTuple):
    """Who is calling, from which folder, and how they are to be told things."""

    session: str | None = None
    author: str | None = None
    folder: Path | None = None  # where a relative path starts, before the root is tried
    wording: Wording = Wording()
    progress: Progress | None = None
    origin: Origin | None = None


class Workspace:
    """A checkout with its ledger open. It belongs to the thread that opened it."""

    def __init__(self, root: Path, config: Config, ledger: Ledger, caller: Caller) -> None:
        self.root = root
        self.config = config
        self.ledger = ledger
        self.caller = caller
        self.agent_id = identity.agent_id(caller.author)
        self.author = self.agent_id or ledger.default_author

    def refresh(self) -> None:
        """Index the files that have changed."""
        refresh(self.root, self.ledger, self.caller.progress)

    @cached_property
    def session(self) -> Session:
        return Session(self.root, identity.session_name(self.caller.session))

    @cached_property
    def repo_id(self) -> str:
        return checked_repo_id("the repository id", repo_id_of(self.config, self.ledger))

    def keep_repo_id(self) -> None:
        """Once a checkout has synced, its id no longer follows its remote."""
        if not (self.config.repo_id or self.ledger.meta["default_repo_id"]):
            with self.ledger.writing():
                self.ledger.meta["default_repo_id"] = self.repo_id

    @property
    def snapshot(self) -> str:
        return self.ledger.meta["snapshot"]

    def spellings(self, typed: str) -> list[str]:
        """The paths in the checkout that the caller may mean."""
        return spellings(self.root, self.caller.folder or self.root, typed)

    def as_typed(self, path: str) -> str:
        """How the caller would name a path of the checkout."""
        return as_typed(self.root, self.caller.folder or self.root, path)

    def as_author(self, author: str) -> "Workspace":
        other = copy(self)
        other.author = author
        return other


def repo_id_of(config: Config, ledger: Ledger) -> str:
    if chosen := config.repo_id or ledger.meta["default_repo_id"]:
        return chosen
    from auwai.checkout.remotes import default_repo_id

    for each in chain([ledger], siblings(ledger.root, ledger)):  # worktrees share a remote
        if kept := each.meta["default_repo_id"]:
            return kept
        if has_synced_as_first_release(each):
            return default_repo_id(ledger.root, as_first_release=True)
    return default_repo_id(ledger.root)


@contextmanager
def open_workspace(root: Path, caller: Caller | None = None) -> Iterator[Workspace]:
    config = config_of(root)
    with open_ledger(root) as ledger:
        yield Workspace(root, config, ledger, caller or Caller())
