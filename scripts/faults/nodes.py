"""The processes that a run has started, and what can be done to them."""

import resource
import shutil
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from deploy.backends.brokers import Kafka, Rabbitmq
from deploy.backends.programs import BackendError
from deploy.backends.replication import Replication
from deploy.backends.server import UNPRIVILEGED, Server
from scripts.service import Part, running_part


class Node(ABC):
    """A program with all its descendants."""

    name: str

    @abstractmethod
    def roots(self) -> list[int]:
        """The ids of the processes that were started for it, while they run."""

    def kill(self) -> None:
        self._to_each(psutil.Process.suspend)  # so that none forks, or sees the others die
        for process in self._to_each(psutil.Process.kill):
            with suppress(psutil.NoSuchProcess):
                while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._to_each(psutil.Process.suspend)
        try:
            yield
        finally:
            self._to_each(psutil.Process.resume)

    def limit_files(self, size: int = resource.RLIM_INFINITY) -> None:
        """Writes past this many bytes of any file fail, and one that crosses it is cut short."""
        self._to_each(lambda process: self._limit(process, size))

    def _limit(self, process: psutil.Process, size: int) -> None:
        process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def _to_each(self, act: Callable[[psutil.Process], object]) -> list[psutil.Process]:
        family = []
        for root in self.roots():
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(root)
                family += [parent, *parent.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                act(process)
        return family


class Service(Node):
    """One `auwai serve`. Each start has a new port, since the old one may have been taken."""

    def __init__(
        self, name: str, folder: Path, environment: Mapping[str, str], flags: Sequence[str]
    ) -> None:
        self.name, self._folder, self._environment, self._flags = name, folder, environment, flags
        self.logs: list[Path] = []
        self._running = ExitStack()
        self._part: Part | None = None

    def roots(self) -> list[int]:
        part = self._part
        return [part.process.pid] if part and part.process.poll() is None else []

    def port(self) -> int | None:
        part = self._part
        return int(part.url.rpartition(":")[2]) if part and self.roots() else None

    def start(self) -> None:
        self.logs.append(self._folder / f"{self.name}-{len(self.logs)}.log")
        part = running_part(self.logs[-1], self._environment, self._flags)
        self._part = self._running.enter_context(part)

    def kill(self) -> None:
        super().kill()
        self._running.close()

    def restart(self) -> None:
        self.kill()
        self.start()


class Store(Node):
    """A database or a broker."""

    def __init__(self, name: str, servers: Server | Replication) -> None:
        self.name, self.servers = name, servers
        self._backup = self.server.folder.with_name(f"{name}-backup")
        self._restarting = threading.RLock()

    @property
    def server(self) -> Server:
        """The one that the store's name leads to."""
        return self.servers if isinstance(self.servers, Server) else self.servers.primary

    def roots(self) -> list[int]:
        return self.server.processes()

    def start(self) -> None:
        self.server.start()

    def restart(self) -> None:
        with self._restarting:
            self.kill()
            try:
                self.start()
            except BackendError:
                if not isinstance(self.server, Kafka | Rabbitmq):
                    raise
                # A torn write can ruin a broker's files. It holds no job, so it may start empty.
                self.kill()
                shutil.rmtree(self.server.data)
                self.start()

    def back_up(self) -> None:
        """Its files at one moment, as a snapshot of its disk has them."""
        with self._restarting, self.paused():
            subprocess.run(
                ["cp", "-a", "--sparse=always", self.server.data, self._backup], check=True
            )

    def restore(self) -> None:
        with self._restarting:
            self.kill()
            shutil.rmtree(self.server.data)
            self._backup.rename(self.server.data)
            self.start()

    def revive(self) -> None:
        """Most servers give up when they cannot write."""
        with self._restarting:
            if self.server.has_lost_a_process():
                self.restart()

    def _limit(self, process: psutil.Process, size: int) -> None:
        """As the server's own user: in a container, root may not set the limits of another."""
        command = "prlimit", f"--pid={process.pid}", f"--fsize={size}:"
        done = subprocess.run([*UNPRIVILEGED, *command], capture_output=True, text=True)
        if done.returncode and process.is_running():
            raise RuntimeError(done.stderr)
