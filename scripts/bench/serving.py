"""The service under measurement, on new servers of its own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from deploy.backends.home import temporary_home
from deploy.backends.kinds import DATABASES, QUEUES
from deploy.backends.server import Server
from scripts.bench.http_client import TOKEN
from scripts.bench.memory import high_water_megabytes
from scripts.bench.report import Figure
from scripts.service import Part, running_service


class Served(NamedTuple):
    """A running service: its processes by role, and the variables that they have."""

    parts: dict[str, Part]
    environment: dict[str, str]

    @property
    def url(self) -> str:
        return self.parts["gateway"].url

    def memory(self) -> Figure:
        peaks = {role: high_water_megabytes(part.process.pid) for role, part in self.parts.items()}
        detail = ", ".join(f"{role} {peak:.0f}" for role, peak in peaks.items() if len(peaks) > 1)
        return Figure("  memory of a process", max(peaks.values()), " MB", detail, at_most=256)


@contextmanager
def served(scratch: Path, pair: str = "sqlite+db", processes: int = 1) -> Iterator[Served]:
    database, queue = pair.split("+")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        environment = {
            "PATH": os.environ["PATH"],
            "AUWAI_KNOWLEDGE_TOKEN": TOKEN,
            "AUWAI_DATABASE": f"sqlite://{folder}/knowledge.sqlite",
            "AUWAI_QUEUE": queue,
        }
        for variable, kind in (
            ("AUWAI_DATABASE", DATABASES[database]),
            ("AUWAI_QUEUE_URL", QUEUES[queue]),
        ):
            if kind:
                environment[variable] = stack.enter_context(_new_server(kind))
        yield Served(
            stack.enter_context(running_service(folder, environment, processes)), environment
        )


@contextmanager
def _new_server(kind: type[Server]) -> Iterator[str]:
    """Start a server for the length of the block, and yield its URL."""
    with temporary_home() as home:
        server = kind(home)
        try:
            server.start()
            yield next(iter(server.variables().values()))
        finally:
            server.stop()
