"""A team's member: a checkout, and the `auwai` command that is running in it."""

import json
import resource
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from auwai.checkout.root import HOME
from scripts.faults.history import Command, History
from scripts.faults.nodes import Node
from scripts.faults.teams import Identity
from scripts.forking import Forked

FILES = 24
LINES = 30  # of each file


def _module(number: int) -> str:
    steps = "".join(f"    value = value * {number} + {line}\n" for line in range(LINES // 2 - 2))
    return "".join(f"def {verb}_{number}(value):\n{steps}    return value\n" for verb in ("a", "b"))


class Member(Node):
    """A team's member, whose commands are recorded in the history."""

    def __init__(
        self, identity: Identity, folder: Path, environment: Mapping[str, str], history: History
    ) -> None:
        self.identity, self.name = identity, identity.name
        self.root = folder / self.name
        self._history = history
        own = {"AUWAI_AGENT_ID": self.name, "AUWAI_KNOWLEDGE_TOKEN": self.name}
        self._environment = {**environment, **own}
        self._process: Forked | None = None
        self._file_limit = resource.RLIM_INFINITY
        self._limiting = threading.Lock()

    def join(self, url: str) -> None:
        (self.root / HOME).mkdir(parents=True)  # which makes it a checkout's root
        for number in range(FILES):
            (self.root / f"m{number}.py").write_text(_module(number))
        if self.run("init", "--url", url, "--repo-id", self.identity.team) is None:
            raise RuntimeError(f"{self.name} could not join: {self._history.commands[-1].errors}")

    def run(self, *arguments: object) -> Any:
        """What the command printed, or None if it failed."""
        words, began = list(map(str, arguments)), time.monotonic()
        with self._limiting:
            self._process = Forked(["--json", *words], self.root, self._environment)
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
