"""Whether the service and the CLI say the same of every note, through a real history.

Two branches take the same commits in turn, one some way ahead of the other. Each has a member who
writes notes as it goes, and now and then a new clone joins, which has seen none of the old text.
"""

import json
import os
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from auwai import Auwai
from scripts.bench.report import Figure
from scripts.demo import git
from scripts.forking import Forked
from scripts.proxy import Request
from scripts.service import running_service

_COMMITS, _LEAD, _CLONE_EVERY = 100, 10, 25
_FIRST_NOTES, _LONGEST = 40, 30
_PLACE = ("freshness", "path", "start_line", "end_line")


class _Member:
    def __init__(self, scratch: Path, name: str, branch: str, url: str) -> None:
        git(scratch, "clone", "--quiet", "--branch", branch, "remote.git", name)
        self.repo, self._branch, self._url = Auwai.open(scratch / name, author=name), branch, url
        self.repo.init(url=url, repo_id="replay")
        self._chance = random.Random(name)

    def advance(self, commit: str) -> list[str]:
        """Returns the files that have changed."""
        root = self.repo.root
        changed = git(root, "diff", "--name-only", "-z", "HEAD", commit).decode().split("\0")
        git(root, "merge", "--quiet", "--ff-only", commit)
        git(root, "push", "--quiet", "origin", self._branch)
        return changed

    def write_note(self, paths: list[str] | None = None) -> None:
        """On lines of any length, by choice in a file that is being worked on."""
        chunks, chance = self.repo.chunks(), self._chance
        chunk = chance.choice([it for it in chunks if paths and it.path in paths] or chunks)
        first = chance.randint(chunk.start_line, chunk.end_line)
        page = self.repo.read(
            f"{chunk.path}:{first}-{first + chance.randrange(_LONGEST)}", max_bytes=0
        )
        at, text = f"{chunk.path}:{first}-{page.chunks[-1].end_line}", f"Remark {chance.random()}"
        match chance.randrange(3):
            case 0:
                self.repo.findings.add(text, at=at)
            case 1:
                self.repo.facts.add(text, at=at)
            case 2:
                self.repo.verify(f"It is so ({at}).", question=text)

    def sync_and_compare(self, states: Counter[str]) -> int:
        """Returns on how many notes the two differ, and counts their freshness."""
        self._run("sync", "--pull")
        here = {it["note_id"]: _said(it) for it in self._run("notes", "list")["notes"]}
        there = {it["note_id"]: _said(it) for it in self._at_service()}
        states.update(freshness for freshness, _ in here.values())
        differing = [key for key in here.keys() | there.keys() if here.get(key) != there.get(key)]
        for key in differing[:3]:
            print(f"  {self.repo.root.name}, {key}: {here.get(key)}, but {there.get(key)}")
        return len(differing)

    def _run(self, *words: str) -> Any:
        status, output, errors = Forked(
            ["--json", *words], self.repo.root, dict(os.environ)
        ).finish()
        if status:
            raise RuntimeError(errors)
        return json.loads(output)

    def _at_service(self) -> Iterator[Any]:
        cursor = ""
        while cursor is not None:
            asked = urlencode({"repo_id": "replay", "branch": self._branch, "cursor": cursor})
            page = json.loads(Request("GET", f"/v1/notes?{asked}", {}, b"").forward(self._url).body)
            yield from page["notes"]
            cursor = page["next_cursor"]


def _said(note: Any) -> tuple[str, list[list[Any]]]:
    return note["freshness"], [[each[name] for name in _PLACE] for each in note["citations"]]


def measure(origin: Path, scratch: Path) -> Iterator[Figure]:
    most = f"--max-count={_COMMITS + _LEAD + 1}"
    commits = git(origin, "rev-list", "--first-parent", most, "HEAD").decode().split()[::-1]
    git(scratch, "init", "--quiet", "--bare", "--initial-branch", "main", "remote.git")
    starts = f"{commits[0]}:refs/heads/main", f"{commits[_LEAD]}:refs/heads/task"
    git(origin, "push", "--quiet", "--no-verify", str(scratch / "remote.git"), *starts)
    states, differences, syncs = Counter[str](), 0, 0
    with running_service(scratch, os.environ, 1, ["--allow-anonymous"]) as parts:
        url = parts["gateway"].url
        members = {name: _Member(scratch, name, name, url) for name in ("main", "task")}
        for member in [*members.values()] * _FIRST_NOTES:
            member.write_note()
        for step, pair in enumerate(zip(commits[1:], commits[_LEAD + 1 :], strict=False), start=1):
            syncing = [*members.values()]
            for member, commit in zip(syncing, pair, strict=True):
                git(member.repo.root, "fetch", "--quiet", str(origin.resolve()), commit)
                member.write_note(member.advance(commit))
            if step % _CLONE_EVERY == 0:
                syncing += [_Member(scratch, f"{name}-{step}", name, url) for name in members]
            differences += sum(member.sync_and_compare(states) for member in syncing)
            syncs += len(syncing)
    detail = ", ".join(f"{number:,} {state}" for state, number in states.most_common())
    detail = f"{syncs} syncs over {step} commits; {detail}"
    yield Figure(
        "Notes on which the service and the CLI differ", differences, "", detail, at_most=0
    )
