"""What each member does, over and over, until it is told that the run is over."""

import http.client
import json
import random
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from threading import Event
from typing import Any, NamedTuple

from auwai_protocol import routes
from scripts.faults import repository
from scripts.faults.history import History
from scripts.faults.members import Member
from scripts.faults.repository import LINES
from scripts.faults.teams import Role, rival_of
from scripts.proxy import Request

LEASE_SECONDS = 1

_SMALL_WINDOW = 600  # a file to a segment
_AGENT = 'cat >/dev/null && sleep 0.25 && echo "$AUWAI_AGENT_ID read in $AUWAI_SESSION_ID"'
_RUN = "run", "--remote", "--retry-failed", "--lease-seconds", LEASE_SECONDS, "--exec", _AGENT
_PAUSE_SECONDS = 0.7


class TrialState(NamedTuple):
    """What all the members share during a run."""

    url: str
    history: History
    is_over: Event  # start nothing new
    is_abandoned: Event  # finish nothing either


def _work(member: Member, state: TrialState, _: random.Random) -> None:
    """Both workers of a team make each plan, and share its jobs."""
    for window in count(_SMALL_WINDOW):
        while not (state.is_abandoned.is_set() or _read_plan(member, window)):
            state.is_abandoned.wait(2 * _PAUSE_SECONDS)
        if state.is_over.is_set():
            break
    while not state.is_abandoned.is_set():  # a restore may have brought back an earlier plan's jobs
        jobs = (member.run("jobs", "list") or {"jobs": []})["jobs"]
        if not (left := {job["payload"]["plan_id"] for job in jobs if job["status"] != "done"}):
            return
        member.run("fullread", *_RUN, "--plan", min(left))


def _read_plan(member: Member, window: int) -> bool:
    plan = member.run("fullread", "plan", "--jobs", "--context-window", window)
    return bool(plan and member.run("fullread", *_RUN, "--plan", plan["plan_id"]))


def _write(member: Member, state: TrialState, rng: random.Random) -> None:
    """Records each kind of event, and changes the code. No two of its texts are the same."""
    for turn in count():
        if state.is_over.is_set():
            return
        place, text = _add_finding(member, turn, rng), f"{member.name} {turn}"
        match turn % 4:
            case 0:
                member.run("facts", "add", f"A fact of {text}", "--at", place)
            case 1:
                member.run("read", place)
                answer = member.root.with_suffix(".md")
                answer.write_text(f"A claim of {text} is in {place}.")
                member.run("verify", answer)
            case 2:
                changes = [["resolve", "--note", text], ["dismiss"], ["reopen"], ["comment", text]]
                _change_finding(member, rng, [*changes, ["edit", "--severity", "high"]])
        repository.edit(member.root, turn, rng)
        if rng.random() < 0.6:
            member.commit()
        if rng.random() < 0.5:
            member.git("push")
        has_synced = member.run("sync", *["--pull"] * (turn % 2))
        state.is_over.wait(_PAUSE_SECONDS * (2 if has_synced else 6))  # leaving time for a restart


def _lag(member: Member, state: TrialState, rng: random.Random) -> None:
    """A sparse clone, or a client of release 1.0. It follows the author's pushes."""
    for turn in count():
        if state.is_over.is_set():
            return
        member.git("pull")
        _add_finding(member, turn, rng)
        if turn % 2:
            _change_finding(member, rng, [["resolve"], ["dismiss"]])
        member.run("sync", "--pull")
        state.is_over.wait(8 * _PAUSE_SECONDS)


def _add_finding(member: Member, turn: int, rng: random.Random) -> str:
    file, first = rng.choice(sorted(member.root.glob("m*.py"))), rng.randint(1, LINES - 10)
    place = f"{file.name}:{first}-{first + rng.randrange(6)}"
    member.run("findings", "add", f"A finding of {member.name} {turn}", "--at", place)
    return place


def _change_finding(member: Member, rng: random.Random, changes: list[list[str]]) -> None:
    listed = (member.run("findings", "list") or {"findings": []})["findings"]
    if found := [each["finding_id"] for each in listed if each["path"]]:
        action, *rest = rng.choice(changes)
        member.run("findings", action, rng.choice(found), *rest)


def _pull(member: Member, state: TrialState, _: random.Random) -> None:
    while not state.is_over.wait(4 * _PAUSE_SECONDS):
        member.run("sync", "--pull")


def _ask_for_rival_data(member: Member, state: TrialState, rng: random.Random) -> None:
    """Asks for the other team's data, by its name and by none. Only the history judges."""
    rival = rival_of(member.identity.team)
    lists = [r.path for r in routes.INGEST_ROUTES if r.method == "GET" and "{" not in r.path] + [
        routes.LIST_JOBS.path
    ]

    def send(method: str, path: str, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {member.name}"}
        with suppress(OSError, http.client.HTTPException):
            request = Request(method, path, headers, json.dumps(body).encode() if body else b"")
            return json.loads(request.forward(state.url).body)
        return {}

    while not state.is_over.wait(_PAUSE_SECONDS):
        send("GET", f"{rng.choice(lists)}?limit=20")
        send("GET", f"{rng.choice(lists)}?limit=20&repo_id={rival}")
        recent = state.history.calls[-50:]
        for call in [c for c in recent if c.action == "complete" and rival in c.member][:1]:
            send("GET", call.path.removesuffix("/complete"))
        claim = {"worker": member.name, "lease_seconds": LEASE_SECONDS}
        if job := send("POST", routes.CLAIM_JOB.path, **claim).get("job"):
            send("POST", routes.RELEASE_JOB.path.format(**job), lease_token=job["lease_token"])


WORKLOADS: dict[Role, Callable[[Member, TrialState, random.Random], None]] = {
    "worker": _work,
    "author": _write,
    "puller": _pull,
    "old": _lag,
    "sparse": _lag,
    "outsider": _ask_for_rival_data,
}
