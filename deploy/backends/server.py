"""What all the servers share: a folder, ports, a password, and processes kept by their ids."""

import os
import random
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from deploy.backends.programs import IS_ROOT, BackendError, run

USER = "auwai"
ADMIN = "operator"  # who sets up replication
UNPRIVILEGED = ("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") * IS_ROOT
_PATIENCE_SECONDS = 120
# Below those that Linux hands out, or any connection could take a server's while it is down.
_PORTS = range(10_000, 32_768)


class Server(ABC):
    name: str
    stop_signal = signal.SIGTERM

    def __init__(self, home: Path, suffix: str = "") -> None:
        """`suffix` tells apart servers of one kind that share a home."""
        self.folder = home / f"{self.name}{suffix}"
        self.data = self.folder / "data"
        self.ca, self.certificate, self.key = (home / f"{n}.pem" for n in ("ca", "cert", "key"))
        self.password = (home / "password").read_text()
        self._spawned: list[subprocess.Popen[bytes]] = []

    @abstractmethod
    def programs(self) -> Path:
        """The prefix that holds the server, which is installed on first use."""

    @abstractmethod
    def launch(self) -> None:
        """Spawn the server on the data that it has, making that on the first run."""

    @abstractmethod
    def variables(self) -> dict[str, str]:
        """What tells a client where the server is."""

    def is_running(self) -> bool:
        return bool(self.processes())

    def has_lost_a_process(self) -> bool:
        return len(self.processes()) < len(self._id_files())

    def processes(self) -> list[int]:
        """The ones still running. A birth time tells ours from another that got the same id."""
        recorded = (file.read_text().split() for file in self._id_files())
        return [int(process) for process, birth in recorded if _birth(int(process)) == birth]

    def start(self) -> None:
        if self.is_running():
            return
        self._reap()  # a server takes a dead one that nobody has waited for to be alive
        for stale in self._id_files():
            stale.unlink()
        self.programs()
        self.make_folder()
        self.launch()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.is_ready():
            if self.has_lost_a_process() or time.monotonic() > deadline:
                log = (self.folder / "log").read_text(errors="replace")[-2000:]
                raise BackendError(f"{self.name} did not start:\n{log}")
            time.sleep(0.1)

    def make_folder(self) -> None:
        self.folder.mkdir(exist_ok=True)
        hand_over(self.folder)

    def stop(self) -> None:
        for process in self.processes():
            with suppress(ProcessLookupError):
                os.killpg(process, self.stop_signal)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.is_running():
            if time.monotonic() > deadline:
                raise BackendError(f"{self.name} did not stop; see {self.folder / 'log'}")
            time.sleep(0.1)
        self._reap()

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port())) == 0

    def greets(self, opening: bytes) -> bool:
        """Whether the server answers a client that opens with these bytes."""
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port()), 1) as probe:
            probe.sendall(opening)
            return bool(probe.recv(1))
        return False

    def port(self, use: str = "main") -> int:
        """A port that was free when it was first asked for, and is kept across restarts."""
        record = self.folder / f"{use}.port"
        if not record.exists():
            record.write_text(str(_free_port()))
        return int(record.read_text())

    def url(self, scheme: str, path: str, use: str = "main") -> str:
        login = f"{USER}:{quote(self.password, safe='')}"
        return f"{scheme}://{login}@localhost:{self.port(use)}/{path}"

    def run(self, program: str, *arguments: str | Path, stdin: str = "") -> str:
        path = self.programs() / "bin" / program
        return run(*UNPRIVILEGED, path, *arguments, stdin=stdin, cwd=self.folder)

    def spawn(self, program: str, *arguments: str | Path, **environment: str) -> None:
        programs = self.programs() / "bin"
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                [*UNPRIVILEGED, programs / program, *arguments],
                cwd=self.folder,
                env={"HOME": str(self.folder), "PATH": f"{programs}:{os.defpath}", **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                restore_signals=False,  # a write past a size limit then fails, and does not kill
            )
        self._spawned.append(process)
        (self.folder / f"{Path(program).name}.id").write_text(
            f"{process.pid} {_birth(process.pid)}"
        )

    def _reap(self) -> None:
        while self._spawned:
            self._spawned.pop().wait()

    def _id_files(self) -> list[Path]:
        return list(self.folder.glob("*.id"))


def hand_over(path: Path) -> None:
    """Make a file the property of the user who runs the servers."""
    if IS_ROOT:
        shutil.chown(path, "nobody", "nogroup")


def _birth(process: int) -> str | None:
    with suppress(OSError):
        state, *fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        return None if state == "Z" else fields[18]
    return None


def _free_port() -> int:
    for port in random.SystemRandom().sample(_PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise BackendError("no free port was found on 127.0.0.1")
