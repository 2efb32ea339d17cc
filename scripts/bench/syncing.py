"""What it costs to share Django: the first sync and pull, a small change, and others' waiting."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

import uvloop

from scripts.bench.agents import Agent
from scripts.bench.corpus import django_checkout
from scripts.bench.http_client import TOKEN, HttpConnection, over_connection
from scripts.bench.report import Figure
from scripts.bench.repository import Repository, create_jobs
from scripts.bench.serving import served
from scripts.service import AUWAI

_IDLE_SECONDS = 10
_PAUSE_SECONDS = 0.02  # between the turns of the agent that is kept waiting
_EDITED = "django/contrib/auth/hashers.py"


def _environment(url: str) -> dict[str, str]:
    team = {"AUWAI_KNOWLEDGE_URL": url, "AUWAI_KNOWLEDGE_TOKEN": TOKEN, "AUWAI_REPO_ID": "django"}
    return {"PATH": os.environ["PATH"], **team}


def _auwai(root: Path, url: str, *words: str) -> tuple[float, Mapping[str, int]]:
    start = time.perf_counter()
    output = subprocess.check_output([*AUWAI, *words, "--json"], cwd=root, env=_environment(url))
    return time.perf_counter() - start, json.loads(output)


async def _p99_during(
    work: Callable[[], object], repository: Repository, connection: HttpConnection
) -> float:
    log: list[tuple[float, float]] = []
    agent = Agent(0, connection, log)
    working = asyncio.ensure_future(asyncio.to_thread(work))
    while not working.done():
        await agent.read_a_segment(repository)
        await asyncio.sleep(_PAUSE_SECONDS)
    working.result()
    return quantiles((end - start for start, end in log), n=100)[98]


async def _bytes_sent(url: str, work: Callable[[str], object]) -> int:
    """All that `work` writes to the URL that it is given, which is relayed to `url`."""
    sent: list[int] = []

    async def copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> int:
        total = 0
        with closing(sink):
            while data := await source.read(65536):
                total += len(data)
                sink.write(data)
        return total

    async def relay(asking: asyncio.StreamReader, asker: asyncio.StreamWriter) -> None:
        answering, service = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        upwards, _ = await asyncio.gather(copy(asking, service), copy(answering, asker))
        sent.append(upwards)

    async with await asyncio.start_server(relay, "127.0.0.1") as server:
        await asyncio.to_thread(work, f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    return sum(sent)


def _on_disk(files: Iterable[Path]) -> int:
    return sum(file.stat().st_blocks * 512 for file in files)


def measure(scratch: Path) -> Iterator[Figure]:
    lead, mate = django_checkout(scratch / "lead"), django_checkout(scratch / "mate")
    other, synced = Repository(), list[tuple[float, Mapping[str, int]]]()
    with served(scratch) as service:
        url = service.url
        over_connection(url, other.publish)
        over_connection(url, partial(create_jobs, count=20_000))
        built, _ = _auwai(lead, url, "facts", "build")
        _auwai(mate, url, "index")
        idle, busy = (
            over_connection(url, partial(_p99_during, work, other))
            for work in (
                partial(time.sleep, _IDLE_SECONDS),
                lambda: synced.append(_auwai(lead, url, "sync")),
            )
        )
        detail = f"{busy * 1000:.0f} ms against {idle * 1000:.0f} ms"
        yield Figure("Added to others' p99", (busy - idle) * 1000, " ms", detail, at_most=100)
        for name, (seconds, counts), key, most in (
            ("First sync", synced[0], "sent", 1.5),
            ("First pull", _auwai(mate, url, "sync", "--pull"), "pulled", 0.3),
        ):
            detail = f"{seconds:.1f} s against {built:.1f} s; {counts[key]:,} {key}"
            yield Figure(
                f"{name}, against a cold build", seconds / built, "x", detail, at_most=most
            )

        ledger, tree = _on_disk((mate / ".auwai").rglob("*")), _on_disk(mate.rglob("*.py"))
        detail = f"{ledger / 1e6:.1f} MB against {tree / 1e6:.1f} MB"
        yield Figure(
            "A ledger after a pull, against its tree", ledger / tree, "x", detail, at_most=2
        )

        _auwai(mate, url, "facts", "build")
        sent = uvloop.run(_bytes_sent(url, lambda relay: _auwai(mate, relay, "sync")))
        yield Figure("Sent by a second member who builds the same tree", sent / 1000, " KB")

        code = (lead / _EDITED).read_text()
        (lead / _EDITED).write_text(code.replace("salt = ", "pepper = "))

        def publish(relay: str) -> None:
            _auwai(lead, relay, "facts", "build")
            assert _auwai(lead, relay, "sync")[1]["sent"]

        sent = uvloop.run(_bytes_sent(url, publish))
        yield Figure("Sent for a change to one file", sent / 1000, " KB", at_most=50)
        yield service.memory()
