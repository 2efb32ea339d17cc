"""One conversation of a real host's, and how Auwai's record compares with what the model got."""

import json
import os
import re
import shlex
import subprocess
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
# The `auwai` on a host's PATH. It keeps what each hook is told, which explains a failed check.
_PROGRAM = """#!/bin/sh
[ -n "$AUWAI_KNOWLEDGE_TOKEN" ] || touch {folder}/"no-token-for-$1"
[ "$1" = hook ] || exec {auwai} "$@"
tee {folder}/"$(date +%s)-$$.json" | {auwai} "$@"
"""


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
            "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "AUWAI_KNOWLEDGE_TOKEN": "not-a-real-token",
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
        for name in ("bin", "home", "hooks", "tmp"):
            (self._folder / name).mkdir(parents=True)
        program, payloads = self._folder / "bin/auwai", shlex.quote(str(self._folder / "hooks"))
        program.write_text(_PROGRAM.format(auwai=shlex.join(AUWAI), folder=payloads))
        program.chmod(0o755)
        path = shlex.quote(self._environment["PATH"])  # a login shell sets its own
        _write(self._folder / "home", {".profile": f"export PATH={path}\n"})
        self._commit(self._root / "library", {"library.py": "VERSION = 1\n"})
        modules = '[submodule "library"]\npath = library\nurl = ./library\n'
        self._commit(self._root, scenario.files() | {".gitmodules": modules})
        for agent in self._driver.installs:
            self._auwai("install", agent, "--gate", "--remember")
        teammate = "--session", "teammate"
        self._auwai("read", "refunds.py", "tax.py", *teammate)
        for question, note in scenario.NOTES.items():
            self._auwai("verify", "-", "--question", question, *teammate, stdin=note)

    def _converse(self, program: Path) -> list[Json]:
        def script(first_request: str) -> list[Turn]:
            session = "".join(_WELCOME.findall(first_request)[:1])
            return scenario.turns(self._driver.tools, self._root, session)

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
        yield Check("instructions", "Auwai holds what other agents" in first)
        yield Check("welcomed once", len(_WELCOME.findall(last)) == 1)
        yield Check("note recalled once", first.count("by adding thirty days") == 1)
        is_told = ["a fifth of the price" in text_of(request) for request in requests[:2]]
        yield Check("note shown on a read", is_told == [False, True])
        was_held = "Auwai has held back" in last and "auwai read unread.py:2" in last
        yield Check("gate", was_held and scenario.ANSWER not in last)
        listed, earlier = self._auwai("notes", "list")["notes"], scenario.NOTES.values()
        notes = {it["question"]: it["text"] for it in listed if it["text"] not in earlier}
        kept = notes.pop(scenario.PROMPT, None)
        yield Check("answer remembered", kept == scenario.ANSWER, "" if kept else str(notes))
        if self._driver.tools.delegate:
            is_shared = self._credited([f"helped.py:{n}" for n in range(1, 6)], session)
            yield Check(
                "subagent kept apart", [*notes.values()] == [scenario.REPORT] and not is_shared
            )
        yield Check("one ledger", not (self._root / "library/.auwai").exists())
        yield Check("one session", not self._auwai("recap", "--session", "default")["reads"])
        lacking = sorted(file.name for file in self._folder.glob("hooks/no-token-*"))
        yield Check("token passed on", not lacking, ", ".join(lacking))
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
        credited = self._credited(list(lines), session)
        typed = {place for place in got if lines[place] in text_of(list(step.call))}
        # Around an edit, a host may show lines that Auwai does not look for.
        lost = (typed or got) - credited
        passed = credited <= got and len(lost) <= step.is_cut * _MOST_LOST * len(got)
        passed &= len(got) >= step.least
        detail = f"of {len(lines)} lines, {len(got)} arrived and {len(credited)} were credited"
        if unseen := credited - got:
            detail += f", {len(unseen)} of them unseen"
        return Check(step.name, passed, detail)

    def _credited(self, places: list[str], session: str) -> set[str]:
        answer = "".join(f"- It is set ({place}).\n" for place in places)
        claims = self._auwai("verify", "-", "--session", session, stdin=answer)["claims"]
        verdicts = zip(places, claims, strict=True)
        return {place for place, claim in verdicts if claim["status"] == "verified"}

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
