"""Runs the knowledge service on loopback, as one process or as three."""

import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

AUWAI = (sys.executable, "-m", "auwai")

Start = Callable[[Sequence[str], Mapping[str, str], Path], subprocess.Popen[bytes]]

_START_SECONDS = 90


class Part(NamedTuple):
    """One running `auwai serve`, with its address and its log."""

    url: str
    process: subprocess.Popen[bytes]
    log: Path


def spawn(
    words: Sequence[str], environment: Mapping[str, str], log: Path
) -> subprocess.Popen[bytes]:
    with log.open("wb") as output:
        return subprocess.Popen([*AUWAI, *words], env=environment, cwd=log.parent, stderr=output)


@contextmanager
def running_part(
    log: Path, environment: Mapping[str, str], flags: Sequence[str], start: Start = spawn
) -> Iterator[Part]:
    """One `auwai serve`, on a free port unless the flags name one."""
    process = start(["serve", "--port", "0", *flags], environment, log)
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not (listening := re.search(r"listening on (\S+) ", log.read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the service did not start:\n{log.read_text()}")
            time.sleep(0.02)
        yield Part(listening[1], process, log)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def running_service(
    folder: Path,
    environment: Mapping[str, str],
    processes: int,
    flags: Sequence[str] = (),
    start: Start = spawn,
) -> Iterator[dict[str, Part]]:
    """Run the service, and yield its parts by role. One process is called the gateway."""
    environment = {
        "AUWAI_DATABASE": f"sqlite://{folder}/knowledge.sqlite",
        "AUWAI_INTERNAL_TOKEN": secrets.token_hex(16),
        **environment,
    }
    parts, links = {}, []
    with ExitStack() as stack:
        for role in ("ingest", "jobs") if processes == 3 else ():
            part = running_part(folder / f"{role}.log", environment, ["--role", role], start)
            parts[role] = stack.enter_context(part)
            links += ["--role", "gateway", f"--{role}-url", parts[role].url]
        gateway = running_part(folder / "gateway.log", environment, [*links, *flags], start)
        yield parts | {"gateway": stack.enter_context(gateway)}
