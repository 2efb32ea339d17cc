"""Ages a checkout and its service: two agents work there side by side, through the Python API."""

import os
import random
import re
import shutil
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from auwai import Auwai
from auwai.parsing.analysis import analyse
from auwai.parsing.records import File
from scripts.bench.corpus import DJANGO, fetched
from scripts.demo import git

PACKAGES = ("core", "db", "forms", "http", "template", "urls", "utils", "views")

_AGENTS = 2
_SESSIONS_PER_COMMIT = 10
_SESSIONS_UNTIL_CLOSED = 10  # for the two findings in three that ever are
_FUNCTION = re.compile(r"\s*def (\w+)\(")
_STATEMENT = re.compile(r"( {4,})(?:return \w|\w+ = \w)")
_CITED_LINES, _READ_LINES = 4, 60


class Site(NamedTuple):
    """A statement in a function, which a session may read, cite or change."""

    path: str
    line: int
    function: str

    def lines(self, count: int, above: int = 0) -> str:
        return f"{self.path}:{max(self.line - above, 1)}-{self.line - above + count - 1}"


def core_of_django(folder: Path) -> Path:
    source = fetched(DJANGO)
    for file in (it for name in PACKAGES for it in (source / "django" / name).rglob("*.py")):
        (folder / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / file.relative_to(source))
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Django")
    return folder


class Life:
    """The sessions of one checkout. Every life has the same ones."""

    def __init__(self, root: Path) -> None:
        self._agents = [_Agent(root, number) for number in range(_AGENTS)]

    def live_to(self, sessions: int, environment: Mapping[str, str]) -> None:
        # Otherwise the process that parses each edit would load the grammar anew.
        analyse(File("a.py", ""), b"pass")
        settings = get_context("fork"), lambda: os.environ.update(environment)
        with ProcessPoolExecutor(_AGENTS, *settings) as pool:
            self._agents = list(pool.map(_Agent.work_to, self._agents, [sessions] * _AGENTS))


class _Agent:
    """It has its own share of the files and of the sessions."""

    def __init__(self, root: Path, number: int) -> None:
        self._root, self._session, self._random = root, number + 1, random.Random(number)
        paths = sorted(str(file.relative_to(root)) for file in root.rglob("*.py"))
        self._paths = [path for path in paths if any(self._sites(path))][number::_AGENTS]
        self._open: deque[str] = deque()

    def work_to(self, last_session: int) -> "_Agent":
        while self._session <= last_session:
            with Auwai.open(self._root, session=f"task-{self._session}") as repo:
                self._work(repo)
            self._session += _AGENTS
        return self

    def _work(self, repo: Auwai) -> None:
        """What a session says of one place is outdated when a later one edits there."""
        self._edit(self._some_site())
        one, other = self._some_site(), self._some_site()
        repo.read(*(it.lines(_READ_LINES, _READ_LINES // 2) for it in (one, other)), max_bytes=0)
        text = f"{one.function} may mishandle {self._words(one)}"
        self._open.append(repo.findings.add(text, at=one.lines(_CITED_LINES)).finding_id)
        if len(self._open) > _SESSIONS_UNTIL_CLOSED:
            earlier, fate = self._open.popleft(), self._session % 3
            if fate:
                (repo.findings.resolve if fate == 1 else repo.findings.dismiss)(earlier)
        answer = " ".join(
            f"`{it.function}` deals with {self._words(it)} ({it.lines(_CITED_LINES)})."
            for it in (one, other)
        )
        verdict = repo.verify(answer, question=f"How do {one.function} and {other.function} work?")
        assert verdict.note_id, verdict
        if self._session % _SESSIONS_PER_COMMIT == 0:
            git(self._root, "commit", "--quiet", "--all", f"--message=Task {self._session}")
        assert not repo.sync(pull=True).rejected

    def _edit(self, site: Site) -> None:
        """A line is added above the statement, or its end is changed."""
        lines, row = self._lines(site.path), site.line - 1
        if self._random.random() < 0.5:
            indent = lines[row][: -len(lines[row].lstrip())]
            lines.insert(row, f"{indent}step_{self._session} = {self._session}")
        else:
            lines[row] = f"{lines[row].partition('  # task')[0]}  # task {self._session}"
        draft = self._root.with_name(f"draft-{self._session}")  # so that none indexes half of it
        draft.write_text("\n".join(lines))
        draft.replace(self._root / site.path)

    def _some_site(self) -> Site:
        return self._random.choice(list(self._sites(self._random.choice(self._paths))))

    def _sites(self, path: str) -> Iterator[Site]:
        function = None
        for number, line in enumerate(self._lines(path)[:-_CITED_LINES], 1):
            if found := _FUNCTION.match(line):
                function = found[1]
            elif function and _STATEMENT.match(line):
                yield Site(path, number, function)

    def _words(self, site: Site) -> str:
        cited = " ".join(self._lines(site.path)[site.line - 1 :][:_CITED_LINES])
        return " ".join(re.findall(r"[a-z]{3,}", cited.lower())[:15])

    def _lines(self, path: str) -> list[str]:
        return (self._root / path).read_text().split("\n")
