"""A team's member: a checkout, and the `auwai` command that is running in it."""

import json
import resource
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scripts.faults import repository
from scripts.faults.history import Command, History
from scripts.faults.nodes import Node
from scripts.faults.teams import Identity
from scripts.forking import Forked


class Member(Node):
    """A team's member, whose commands are recorded in the history."""

    def __init__(
        self, identity: Identity, folder: Path, environment: Mapping[str, str], history: History
    ) -> None:
        self.identity, self.name = identity, identity.name
        self.root = folder / self.name
        self.clock_error = 0  # seconds
        self._history = history
        own = {"AUWAI_AGENT_ID": self.name, "AUWAI_KNOWLEDGE_TOKEN": self.name}
        self._environment = {**environment, **own}
        self._process: Forked | None = None
        self._file_limit = resource.RLIM_INFINITY
        self._limiting = threading.Lock()

    def join(self, url: str) -> None:
        self.root.mkdir()
        self.git("clone", self.root.with_name(self.identity.team) / ".git", ".")
        if self.identity.role == "sparse":
            self.git("sparse-checkout", "set", "--no-cone", "/m1*.py")
        if self.run("init", "--url", url, "--repo-id", self.identity.team) is None:
            raise RuntimeError(f"{self.name} could not join: {self._history.commands[-1].errors}")

    def git(self, *arguments: object) -> None:
        date = {"GIT_COMMITTER_DATE": f"@{int(time.time()) + self.clock_error} +0000"}
        repository.git(self.root, self._environment | date, *arguments)

    def commit(self) -> None:
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change")

    def run(self, *arguments: object) -> Any:
        """What the command printed, or None if it failed."""
        words, began = list(map(str, arguments)), time.monotonic()
        with self._limiting:
            self._process = Forked(
                ["--json", *words],
                self.root,
                self._environment,
                clock_error=self.clock_error,
                afresh=self.identity.role == "old",
            )
            if self._file_limit != resource.RLIM_INFINITY:
                super().limit_files(self._file_limit)
        status, output, errors = self._process.finish()
        errors += output if status else ""
        command = Command(self.name, words, began, time.monotonic(), status, errors)
        self._history.commands.append(command)
        return None if status else json.loads(output)

    def roots(self) -> list[int]:
        return [pid] if self._process and (pid := self._process.pid) else []

    def limit_files(self, size: int = resource.RLIM_INFINITY) -> None:
        """Limit the files of the running command, and of the commands that follow."""
        with self._limiting:
            self._file_limit = size
            super().limit_files(size)
