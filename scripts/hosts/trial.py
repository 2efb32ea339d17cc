"""One conversation of a real host's, and how Auwai's record compares with what the model got."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scripts.hosts import scenario
from scripts.hosts.drivers import Driver
from scripts.hosts.model import scripted_model, text_of
from scripts.hosts.scenario import Step
from scripts.hosts.wires import Json, Turn
from scripts.service import AUWAI

_SECONDS = 600
_WELCOME = re.compile(r"Auwai records what you read, in session ([\w-]+)")
_MOST_LOST = 0.1  # of the lines of a cut output


class Check(NamedTuple):
    """One row of the report."""

    name: str
    passed: bool
    detail: str = ""


class Trial:
    """A checkout and a HOME for one host, in a folder that is new."""

    def __init__(self, driver: Driver, folder: Path) -> None:
        self._driver, self._folder, self._root = driver, folder, folder / "shop"
        self._environment = {
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder / "tmp"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
        }

    def run(self, program: Path) -> list[Check]:
        self._prepare()
        requests = self._converse(program)
        sent = text_of(requests)
        if not (welcome := _WELCOME.search(sent)):
            return [Check("welcome", False, f"in none of {len(requests)} requests")]
        session = welcome[1]
        checks = list(self._turn_checks(requests, session))
        steps = scenario.steps(self._driver.tools, self._root, session)
        return [*(self._compare(step, sent, session) for step in steps), *checks]

    def _prepare(self) -> None:
        for name in ("home", "tmp"):
            (self._folder / name).mkdir(parents=True)
        self._commit(self._root / "library", {"library.py": "VERSION = 1\n"})
        modules = '[submodule "library"]\npath = library\nurl = ./library\n'
        self._commit(self._root, scenario.files() | {".gitmodules": modules})
        for agent in self._driver.installs:
            self._auwai("install", agent, "--gate", "--remember")
        teammate = "--session", "teammate"
        self._auwai("read", "refunds.py", *teammate)
        self._auwai("verify", "-", "--question", scenario.PROMPT, *teammate, stdin=scenario.NOTE)

    def _converse(self, program: Path) -> list[Json]:
        def script(first_request: str) -> list[Turn]:
            session = "".join(_WELCOME.findall(first_request)[:1])
            calls = (step.call for step in scenario.steps(self._driver.tools, self._root, session))
            return [*calls, scenario.HELD_ANSWER, scenario.ANSWER]

        requests: list[Json] = []
        with scripted_model(self._driver.wire, script, requests) as url:
            launch = self._driver.launch(url, self._root)
            _write(self._folder / "home", launch.files)
            with (self._folder / "host.log").open("wb") as log:
                subprocess.run(
                    [program, *launch.arguments, scenario.PROMPT],
                    cwd=self._root,
                    env=self._environment | launch.variables,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    timeout=_SECONDS,
                    check=False,
                )
        (self._folder / "requests.json").write_text(json.dumps(requests, indent=1))
        return requests

    def _turn_checks(self, requests: list[Json], session: str) -> Iterator[Check]:
        first, last = text_of(requests[0]), text_of(requests[-1])
        yield Check("instructions", "Auwai holds what other agents have verified" in first)
        yield Check("welcomed once", len(_WELCOME.findall(last)) == 1)
        yield Check("note recalled once", first.count("by adding thirty days") == 1)
        was_held = last.count("Auwai has held back") == 1 and "auwai read unread.py:2" in last
        yield Check("gate", was_held and scenario.ANSWER not in last)
        notes = self._auwai("notes", "list")["notes"]
        kept = [(it["question"], it["text"]) for it in notes if "thirty days" not in it["text"]]
        is_kept = kept == [(scenario.PROMPT, scenario.ANSWER)]
        yield Check("answer remembered", is_kept, "" if is_kept else str(kept))
        yield Check("one ledger", not (self._root / "library/.auwai").exists())
        yield Check("one session", not self._auwai("recap", "--session", "default")["reads"])
        log = self._root / ".auwai/agents.log"
        yield Check("no hook failed", not log.exists(), log.read_text() if log.exists() else "")

    def _compare(self, step: Step, sent: str, session: str) -> Check:
        """The model's calls come back in later requests, so `sent` has what it typed too."""
        lines = {
            f"{path}:{number}": text
            for path in step.files
            for number, text in self._lines(path)
            if "_0" in text
        }
        got = {place for place, text in lines.items() if re.search(rf"{re.escape(text)}\b", sent)}
        answer = "".join(f"- It is set ({place}).\n" for place in lines)
        claims = self._auwai("verify", "-", "--session", session, stdin=answer)["claims"]
        statuses = zip(lines, (claim["status"] for claim in claims), strict=True)
        credited = {place for place, status in statuses if status == "verified"}
        typed = {place for place in got if lines[place] in text_of(list(step.call))}
        # Around an edit, a host may show lines that Auwai does not look for.
        lost = (typed or got) - credited
        passed = credited <= got and len(lost) <= step.is_cut * _MOST_LOST * len(got)
        passed &= bool(got) == (step.files != ["unread.py"])
        detail = f"of {len(lines)} lines, {len(got)} arrived and {len(credited)} were credited"
        if unseen := credited - got:
            detail += f", {len(unseen)} of them unseen"
        return Check(step.name, passed, detail)

    def _lines(self, path: str) -> list[tuple[int, str]]:
        if path.endswith(".ipynb"):  # it is cited by the lines of its indexed text
            page = self._auwai("read", path, "--session", "checker")
            text = "".join(chunk["text"] for chunk in page["chunks"])
        else:
            text = (self._root / path).read_text()
        return list(enumerate(text.split("\n"), 1))

    def _auwai(self, *arguments: str, stdin: str = "") -> Any:
        return json.loads(self._output([*AUWAI, *arguments, "--json"], self._root, stdin))

    def _commit(self, folder: Path, files: dict[str, str]) -> None:
        _write(folder, files)
        git = ["git", "-c", "user.name=Ana", "-c", "user.email=ana@example.com"]
        for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            self._output([*git, *command], folder)

    def _output(self, command: list[str], cwd: Path, stdin: str = "") -> str:
        """`verify` exits 1 for a claim that fails, and still gives its verdict."""
        done = subprocess.run(
            command, cwd=cwd, env=self._environment, input=stdin, capture_output=True, text=True
        )
        if done.returncode and not done.stdout:
            raise RuntimeError(f"{' '.join(command)} failed: {done.stderr}")
        return done.stdout


def _write(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
