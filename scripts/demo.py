"""`make demo`: one agent reuses another's answer, and three workers read a whole repository."""

import argparse
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from scripts.service import AUWAI, running_service

PACKAGES = ("http", "json", "logging", "tomllib", "wsgiref")
WORKERS = ("worker-1", "worker-2", "worker-3")

_BACKEND_OPTIONS = ("database", "queue", "queue_url", "queue_name")
_SEGMENTS = 12  # about so many, where the code is small enough
_NOT_CODE = shutil.ignore_patterns(".git", ".auwai", "__pycache__")


class Exchange(NamedTuple):
    """What one agent is asked, reads and answers, and what another is asked later."""

    question: str
    target: str
    answer: str
    later_question: str


_ABOUT_JSON = Exchange(
    "How does a JSON syntax error get its line and column?",
    "JSONDecodeError",
    "The error counts the newlines before its position, and the characters since the last one",
    "Where does the column in a JSON error come from?",
)


def say(text: str) -> None:
    print(text, flush=True)


def git(folder: Path, *arguments: str) -> bytes:
    own = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "-c", "gc.auto=0"]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", *own, *arguments], cwd=folder, env=environment)


def copy_code(repo: Path | None, origin: Path) -> None:
    if repo is None:
        for package in PACKAGES:
            source = Path(sysconfig.get_path("stdlib"), package)
            shutil.copytree(source, origin / package, ignore=_NOT_CODE)
    else:
        origin.mkdir()
    git(origin, "init", "--quiet", "--initial-branch=main")
    # Given a work tree, git copies from it what no rule ignores, and writes nothing there.
    git(origin, f"--work-tree={repo or origin}", "add", "--all")
    git(origin, "commit", "--quiet", "--allow-empty", "--message=The code to read")


class Team:
    """The demo's checkouts, one for the lead and one for each worker."""

    def __init__(self, folder: Path, environment: dict[str, str], url: str) -> None:
        self._folder, self._environment = folder, environment
        self.repo_id = f"demo/{secrets.token_hex(4)}"  # the database may have seen a demo before
        for name in ("lead", *WORKERS):
            git(folder, "clone", "--quiet", "origin", name)
            self.run(name, "init", "--url", url, "--repo-id", self.repo_id)

    def _as(self, name: str) -> dict[str, Any]:
        return {"cwd": self._folder / name, "env": self._environment | {"AUWAI_AGENT_ID": name}}

    def run(self, name: str, *arguments: object) -> Any:
        command = [*AUWAI, *map(str, arguments), "--json"]
        return json.loads(subprocess.check_output(command, **self._as(name)))

    def output(self, name: str, *arguments: str, given: str = "") -> str:
        """What an agent would be shown."""
        command = [*AUWAI, *arguments]
        return str(subprocess.check_output(command, input=given, text=True, **self._as(name)))

    @contextmanager
    def worker(self, name: str, *arguments: str) -> Iterator[subprocess.Popen[str]]:
        command = [sys.executable, str(Path(__file__).with_name("worker.py")), name, *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **self._as(name)) as it:
            try:
                yield it
            finally:
                it.kill()


def largest_chunk(team: Team) -> str:
    if not (chunks := team.run("lead", "chunks")["chunks"]):
        sys.exit("There is no text to read.")
    return str(max(chunks, key=lambda chunk: chunk["tokens"])["chunk_id"])


def about_any_code(team: Team) -> Exchange:
    answer = "This is the largest chunk of the repository"
    return Exchange("Which chunk is the largest?", largest_chunk(team), answer, "Largest chunk?")


def reuse_an_answer(team: Team, exchange: Exchange) -> None:
    first, second = WORKERS[:2]
    read = team.run(first, "read", exchange.target)["chunks"]
    lines = f"`{read[0]['path']}`, lines {read[0]['start_line']}-{read[-1]['end_line']}"
    size = sum(len(chunk["text"].encode()) for chunk in read)
    say(f'{first} is asked "{exchange.question}"\nIt reads {size:,} bytes, answers, and syncs:')
    verify = "verify", "-", "--question", exchange.question
    say(indent(team.output(first, *verify, given=f"{exchange.answer} ({lines})."), "  "))
    team.run(first, "sync")

    team.run(second, "sync", "--pull")
    say(f'{second}, in another checkout, is asked "{exchange.later_question}"\nIt recalls:')
    say(indent(team.output(second, "recall", exchange.later_question), "  "))
    (note,) = team.run(second, "notes", "list", "--kind", "answer")["notes"]
    say("It reads no code, and cites the note:")
    relayed = f"{exchange.answer} [note {note['note_id']}]."
    say(indent(team.output(second, "verify", "-", given=relayed), "  "))


def share_plan(team: Team) -> int:
    index = team.run("lead", "index")
    say(f"The lead indexed {index['files']:,} files into {index['chunks']:,} chunks,")
    sizes = [chunk["tokens"] for chunk in team.run("lead", "chunks")["chunks"]]
    fact = "No chunk is larger than this one."
    team.run("lead", "facts", "add", fact, "--at", largest_chunk(team))
    say(f"  has {team.run('lead', 'facts', 'build')['facts']:,} facts, one of them its own,")
    window = max(min(2 * sum(sizes) // _SEGMENTS, 128_000), max(sizes))
    plan = team.run("lead", "fullread", "plan", "--context-window", window, "--share", "--jobs")
    say(f"  and shared a plan of {len(plan['segments']):,} segments, with a job for each.")
    return len(plan["segments"])


def read_between_them(team: Team, segments: int) -> None:
    to_kill, *others = WORKERS
    with team.worker(to_kill, "--stall-after", str(min(segments - 1, 1))) as worker:
        assert worker.stdout
        orphan = worker.stdout.readline().strip()
    if not orphan:
        sys.exit(f"{to_kill} failed.")
    say(f"{to_kill} was killed partway through {orphan}, holding its lease.")

    with ExitStack() as stack:
        workers = [stack.enter_context(team.worker(name)) for name in others]
        say(f"{' and '.join(others)} are reading...")
        if any(worker.wait() for worker in workers):
            sys.exit("A worker failed.")

    jobs = team.run("lead", "fullread", "status", "--remote")["jobs"]
    (heir,) = (job["worker"] for job in jobs if job["segment"] == orphan)
    say(f"The lease ran out, and {heir} took over {orphan}.")
    finished = Counter(job["worker"] for job in jobs if job["status"] == "done")
    say("Segments finished: " + ", ".join(f"{name} {finished[name]}" for name in WORKERS) + ".")


def show_what_is_known(team: Team) -> None:
    reader = WORKERS[-1]
    coverage = team.run("lead", "coverage", "--remote")
    pulled = team.run(reader, "sync", "--pull")["pulled"]
    say(f"{reader} pulled {pulled:,} changes from the service.\n")
    counts = f"{coverage['covered_chunks']:,} of {coverage['total_chunks']:,} chunks"
    say(f"Team coverage: {coverage['semantic_coverage']} ({counts})")
    (fact,) = team.run(reader, "facts", "search", "larger", "--kind", "note")["facts"]
    say(f"A pulled fact, by {fact['author']}: {fact['path']}:{fact['start_line']}  {fact['text']}")
    if coverage["semantic_coverage"] != 1:
        sys.exit("Some chunks were left unread.")


def stay_up(url: str, repo_id: str, token: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up, too
    with suppress(KeyboardInterrupt):
        say(f"\nDashboard: {url.rstrip('/')}/#repo={repo_id}")
        say(f"Token: {token}\nCtrl-C stops the demo.")
        signal.pause()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repo", type=lambda text: Path(text).expanduser().resolve())
    parser.add_argument("--processes", type=int, choices=(1, 3), default=1)
    parser.add_argument("--url", help="use this service, with $AUWAI_KNOWLEDGE_TOKEN")
    parser.add_argument("--stay", action="store_true", help="keep the dashboard up afterwards")
    for name in _BACKEND_OPTIONS:
        parser.add_argument(f"--{name.replace('_', '-')}", help="as for auwai serve")
    options = parser.parse_args()
    if options.repo and not options.repo.is_dir():
        sys.exit(f"No such folder: {options.repo}")

    say("The workers in this demo are scripts, not agents. They are given the code as an agent")
    say("would be, but their answers were written beforehand.\n")
    say(f"Code: a copy of {options.repo or ', '.join(PACKAGES) + ' from the standard library'}.")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("AUWAI_", "GIT_"))}
    token = os.environ.get("AUWAI_KNOWLEDGE_TOKEN", "") if options.url else secrets.token_hex(16)
    environment |= {"AUWAI_KNOWLEDGE_TOKEN": token, "no_proxy": "127.0.0.1"}
    given = {name: getattr(options, name) for name in _BACKEND_OPTIONS}
    environment |= {f"AUWAI_{name.upper()}": value for name, value in given.items() if value}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="auwai-"))).resolve()
        copy_code(options.repo, folder / "origin")
        service = running_service(folder, environment, options.processes)
        url = options.url or stack.enter_context(service)["gateway"].url
        team = Team(folder, environment, url)
        say(f"Service: {url}, repository id: {team.repo_id}.\n")
        reuse_an_answer(team, about_any_code(team) if options.repo else _ABOUT_JSON)
        read_between_them(team, share_plan(team))
        show_what_is_known(team)
        if options.stay:
            stay_up(url, team.repo_id, "$AUWAI_KNOWLEDGE_TOKEN" if options.url else token)


if __name__ == "__main__":
    main()
