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
from scripts.faults.history import History
from scripts.faults.members import FILES, LINES, Member
from scripts.faults.teams import Role, rival_of
from scripts.proxy import Request

LEASE_SECONDS = 1

_SMALL_WINDOW = 600  # a file to a segment
_AGENT = 'cat >/dev/null && sleep 0.25 && echo "$AUWAI_AGENT_ID read in $AUWAI_SESSION_ID"'
_PAUSE_SECONDS = 0.7


class TrialState(NamedTuple):
    """What all the members share during a run."""

    url: str
    history: History
    is_over: Event  # start nothing new
    is_abandoned: Event  # finish nothing either


def _work(member: Member, state: TrialState, _: random.Random) -> None:
    """Both workers of a team make each plan, and share its jobs."""
    run = "run", "--remote", "--retry-failed", "--lease-seconds", LEASE_SECONDS, "--exec", _AGENT
    for window in count(_SMALL_WINDOW):
        plan = None
        while not state.is_abandoned.is_set():
            plan = plan or member.run("fullread", "plan", "--jobs", "--context-window", window)
            if plan and member.run("fullread", *run, "--plan", plan["plan_id"]):
                break
            state.is_abandoned.wait(_PAUSE_SECONDS)
        if state.is_over.is_set():
            return


def _write(member: Member, state: TrialState, rng: random.Random) -> None:
    """Records each kind of event. No two of its texts are the same."""
    for turn in count():
        if state.is_over.is_set():
            return
        first = rng.randint(1, LINES - 5)
        place, text = f"m{rng.randrange(FILES)}.py:{first}-{first + 5}", f"{member.name} {turn}"
        member.run("findings", "add", f"A finding of {text}", "--at", place)
        match turn % 4:
            case 0:
                member.run("facts", "add", f"A fact of {text}", "--at", place)
            case 1:
                member.run("read", place)
                answer = member.root.with_suffix(".md")
                answer.write_text(f"A claim of {text} is in {place}.")
                member.run("verify", answer)
            case 2 if (listed := member.run("findings", "list")) and listed["findings"]:
                finding_id = rng.choice(listed["findings"])["finding_id"]
                member.run("findings", rng.choice(["resolve", "dismiss"]), finding_id)
            case 3:
                (member.root / f"new{turn % 3}.py").write_text(f"def step_{turn}():\n    pass\n")
                member.run("index")
        member.run("sync", *["--pull"] * (turn % 2))
        state.is_over.wait(_PAUSE_SECONDS)


def _pull(member: Member, state: TrialState, _: random.Random) -> None:
    while not state.is_over.wait(2 * _PAUSE_SECONDS):
        member.run("sync", "--pull")


def _ask_for_rival_data(member: Member, state: TrialState, rng: random.Random) -> None:
    """Asks for the other team's data, by its name and by none. Only the history judges."""
    rival = rival_of(member.identity.team)
    lists = [r.path for r in routes.INGEST_ROUTES if r.method == "GET"] + [routes.LIST_JOBS.path]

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
    "outsider": _ask_for_rival_data,
}
