"""What every command works in: a checkout, its config, and its ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from pathlib import Path

from auwai.checkout import default_repo_id, find_root
from auwai.config import Config, checked_repo_id, config_of
from auwai.indexing.indexer import Progress, refresh
from auwai.ledger import Ledger, open_ledger
from auwai.sessions import Session, agent_id


class Workspace:
    def __init__(
        self,
        root: Path,
        config: Config,
        ledger: Ledger,
        session: str | None,
        progress: Progress | None,
    ) -> None:
        self.root = root
        self.config = config
        self.ledger = ledger
        self.author = agent_id() or f"agent-{ledger.meta['ledger_id'][:6]}"
        self.progress = progress
        self._session_name = session

    def refresh(self) -> None:
        """Index the files that have changed."""
        refresh(self.root, self.ledger, self.progress)

    @cached_property
    def session(self) -> Session:
        return Session(self.root, self._session_name)

    @cached_property
    def repo_id(self) -> str:
        repo_id = self.config.repo_id or default_repo_id(self.root)
        return checked_repo_id("the repository id", repo_id)

    @property
    def snapshot(self) -> str:
        return self.ledger.meta["snapshot"]

    def as_author(self, author: str) -> "Workspace":
        other = copy(self)
        other.author = author
        return other


@contextmanager
def open_workspace(
    repo: Path | None, session: str | None = None, progress: Progress | None = None
) -> Iterator[Workspace]:
    root = find_root(repo)
    config = config_of(root)
    with open_ledger(root) as ledger:
        yield Workspace(root, config, ledger, session, progress)
