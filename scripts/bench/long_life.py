"""What a checkout and its service cost after thousands of sessions, against new ones."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from operator import methodcaller
from pathlib import Path
from typing import NamedTuple

from auwai import Auwai
from auwai.checkout.error_log import log_of
from scripts.bench.ageing import Life, core_of_django
from scripts.bench.http_client import TOKEN, HttpConnection, over_connection
from scripts.bench.report import Figure
from scripts.bench.serving import Served
from scripts.bench.speed import in_turns, settle
from scripts.service import AUWAI, running_service

_NEW, _AGES = 40, (500, 5000)  # sessions. A new ledger has enough to fill a page of findings.
_ROUNDS, _PAGE = 7, 20
_FILE = "django/db/models/query.py"
_QUESTION = "how does a queryset filter the fields of a model"
_EVERYTHING_OLD = "--older-than", "0", "--sessions-older-than", "0"
# A process takes over its parent's high-water mark, so this small one stands in between.
_MOST_RESIDENT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Team(NamedTuple):
    """A folder with a checkout in it, and the service that runs beside that."""

    folder: Path
    service: Served
    turns: Iterator[int]

    @property
    def root(self) -> Path:
        return self.folder / "checkout"

    def seconds(self, *words: str, stdin: str = "") -> float:
        """Until all its processes have ended. A hook leaves one at work after its reply."""
        ended, held = os.pipe()
        start = time.perf_counter()
        done = subprocess.run(
            [*AUWAI, *words],
            cwd=self.root,
            env=self.service.environment,
            input=stdin.encode(),
            capture_output=True,
            pass_fds=[held],
        )
        assert done.returncode == 0, done.stderr
        os.close(held)
        with os.fdopen(ended) as pipe:
            pipe.read()
        return time.perf_counter() - start

    def megabytes(self, *words: str) -> float:
        command = [sys.executable, "-c", _MOST_RESIDENT, *AUWAI, *words]
        kilobytes = subprocess.check_output(command, cwd=self.root, env=self.service.environment)
        return int(kilobytes) * 1024 / 1e6

    def hook(self, event: str, session: str = "", **fields: object) -> float:
        """In a new session, which has been told nothing yet, unless one is named."""
        about = {"session_id": session or f"turn-{next(self.turns)}", "cwd": str(self.root)}
        payload = json.dumps({"hook_event_name": event, **about, **fields})
        seconds = self.seconds("hook", "claude-code", "--remember", stdin=payload)
        assert not log_of(self.root).exists(), log_of(self.root).read_text()
        return seconds


def _read(team: Team) -> float:
    lines = (team.root / _FILE).read_text().split("\n")[:200]
    file = {"filePath": _FILE, "content": "\n".join(lines), "startLine": 1, "numLines": 200}
    response = {"type": "text", "file": file}
    return team.hook("PostToolUse", tool_name="Read", tool_response=response)


def _stop(team: Team, *, after_edit: bool = False) -> float:
    session = f"turn-{next(team.turns)}"
    with Auwai.open(team.root, session=session) as repo:
        repo.read(f"{_FILE}:1-20")
    if after_edit:
        with (team.root / _FILE).open("a") as file:
            file.write(f"# {session}\n")
    return team.hook("Stop", session, last_assistant_message=f"It has the API ({_FILE}:1-3).")


def _page_at_service(team: Team) -> float:
    async def pages(connection: HttpConnection) -> float:
        start = time.perf_counter()
        for _ in range(10):
            page = await connection.call(f"/v1/findings?repo_id=django&limit={_PAGE}")
            assert len(page["findings"]) == _PAGE
        return (time.perf_counter() - start) / 10

    return over_connection(team.service.url, pages)


_COMMANDS = {
    "an idle sync": ("sync", "--pull"),
    "search": ("search", _QUESTION),
    "recall": ("recall", _QUESTION),
    "a page of findings": ("findings", "list", "--limit", str(_PAGE)),
}
_TIMED: dict[str, Callable[[Team], float]] = {
    **{name: methodcaller("seconds", *words) for name, words in _COMMANDS.items()},
    "a page of findings at the service": _page_at_service,
    "the hook of a start": lambda team: team.hook("SessionStart"),
    "the hook of a prompt": lambda team: team.hook("UserPromptSubmit", prompt=_QUESTION),
    "the hook of a read": _read,
    "the hook of an answer": _stop,
    "the hook of an answer after an edit": partial(_stop, after_edit=True),
}


@contextmanager
def _running(folder: Path) -> Iterator[Team]:
    environment = {
        "PATH": os.environ["PATH"],
        "AUWAI_KNOWLEDGE_TOKEN": TOKEN,
        "AUWAI_DATABASE": f"sqlite://{folder}/knowledge.sqlite",
    }
    with running_service(folder, environment, processes=1) as parts:
        environment |= {"AUWAI_KNOWLEDGE_URL": parts["gateway"].url, "AUWAI_REPO_ID": "django"}
        yield Team(folder, Served(parts, environment), count())


@contextmanager
def _copy_of(folder: Path) -> Iterator[Team]:
    """What is measured and collected there leaves the life itself as it was."""
    copy = shutil.copytree(folder, folder.with_name(f"{folder.name}-copy"))
    with _running(copy) as team:
        team.seconds("init", "--adopt")
        yield team
    shutil.rmtree(copy)


def _against_new(aged: Team, new: Team) -> Iterator[Figure]:
    settle()
    for team in (aged, new):
        team.seconds("sync", "--pull")
    for name, timed in _TIMED.items():
        yield in_turns(_ROUNDS, partial(timed, new), partial(timed, aged)).figure(f"  {name}", 1.5)
    peak = max(aged.megabytes(*words) for words in _COMMANDS.values())
    yield Figure("  memory of a command", peak, " MB", at_most=256)
    yield aged.service.memory()._replace(name="  memory of the service")


def _on_disk(label: str, aged: Team, new: Team) -> Iterator[Figure]:
    """The service's file never shrinks, but its free pages are used again."""
    old, young = (sum(f.stat().st_size for f in it.root.glob(".auwai/**/*")) for it in (aged, new))
    yield Figure(f"{label}: the ledger", old / 1e6, " MB", f"{young / 1e6:.1f} MB when new")
    (used, free), (young, _) = map(_used_and_free, (aged, new))
    detail = f"{young / 1e6:.1f} MB when new; and {free / 1e6:.1f} MB of free pages"
    yield Figure(f"{label}: the service's data", used / 1e6, " MB", detail)


def _used_and_free(team: Team) -> tuple[int, int]:
    with closing(sqlite3.connect(team.folder / "knowledge.sqlite")) as link:
        pragmas = "page_size", "page_count", "freelist_count"
        size, pages, free = (link.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas)
    return size * (pages - free), size * free


def compare(label: str, aged_folder: Path, new_folder: Path) -> Iterator[Figure]:
    with _copy_of(aged_folder) as aged, _copy_of(new_folder) as new:
        yield from _on_disk(label, aged, new)
        yield from _against_new(aged, new)
        for words in (["admin", "prune"], ["gc"]):
            start = time.perf_counter()
            peak = aged.megabytes(*words, *_EVERYTHING_OLD)
            detail = f"in {time.perf_counter() - start:.1f} s"
            yield Figure(f"{label}: memory of {words[-1]}", peak, " MB", detail, at_most=256)
            aged.seconds("sync", "--pull")
        yield from _on_disk(f"{label}, collected", aged, new)
        yield from _against_new(aged, new)


def _live(life: Life, folder: Path, sessions: int) -> Figure:
    with _running(folder) as team:
        life.live_to(sessions, team.service.environment)
        return team.service.memory()._replace(name=f"{sessions:,} sessions: the service's memory")


def measure(scratch: Path) -> Iterator[Figure]:
    aged, new = scratch / "aged", scratch / "new"
    _live(Life(core_of_django(new / "checkout")), new, _NEW)
    life = Life(core_of_django(aged / "checkout"))
    for sessions in _AGES:
        start = time.perf_counter()
        memory = _live(life, aged, sessions)
        yield memory._replace(detail=f"aged in {time.perf_counter() - start:.0f} s")
        yield from compare(f"{sessions:,} sessions", aged, new)
