"""Holds a run's history and its final state to the promises. Each check yields what breaks one."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from scripts.faults.final_state import FinalState, Rows
from scripts.faults.history import Call, History
from scripts.faults.teams import TEAM_OF, TEAMS, rival_of


def _counted_once(history: History, final: FinalState) -> Iterator[str]:
    """An answer gives only counts, so these are held to what was sent and answered by then."""
    for team in TEAMS:
        syncs = [c for c in history.calls if c.action == "sync" and TEAM_OF[c.member] == team]
        senders: dict[str, list[Call]] = defaultdict(list)
        for call in syncs:
            for event in call.asked["events"]:
                senders[event["event_id"]].append(call)
        for call in (call for call in syncs if call.has_succeeded):
            others = [
                [other for other in senders[event["event_id"]] if other is not call]
                for event in _acknowledged(call)
            ]
            new = sum(not any(_acknowledged_by(o, call.began) for o in each) for each in others)
            resent = sum(any(o.began < (call.ended or 0) for o in each) for each in others)
            if call.answer["accepted"] > new:
                yield f"{call.member} had an event accepted that was acknowledged before"
            if call.answer["duplicates"] > resent:
                yield f"{call.member} had a new event taken for a duplicate"
        accepted = sum(call.answer["accepted"] for call in syncs if call.has_succeeded)
        if accepted > len(final.stored[team]["events"]):
            yield f"{team} had more events accepted than are stored"


def _acknowledged(sync: Call) -> list[Any]:
    rejected = {rejection["event_id"] for rejection in sync.answer["rejected"]}
    return [event for event in sync.asked["events"] if event["event_id"] not in rejected]


def _acknowledged_by(sync: Call, moment: float) -> bool:
    is_in_time = sync.has_succeeded and (sync.ended or math.inf) < moment
    return is_in_time and not sync.answer["rejected"]


def _stored(history: History, final: FinalState) -> Iterator[str]:
    for team, stored in final.stored.items():
        for kind, rows in stored.items():
            if len(set(rows)) < len(rows):
                yield f"{team} has one of its {kind} twice"
        held = {kind: {row[0] for row in rows} for kind, rows in stored.items()}
        versions = {row[:2]: row[-1] for row in stored["findings"]}
        reads = {row[:3]: row[3] for row in stored["reads"]}
        facts, notes = set(stored["facts"]), {row[0]: row[1] for row in stored["notes"]}
        for call in (c for c in history.successes("sync") if TEAM_OF[c.member] == team):
            for event in _acknowledged(call):
                data = event["data"]
                match event["type"]:
                    case "finding":
                        version = versions.get((data["finding_id"], data["text"]), -1)
                        is_there = version >= data["status_version"]
                    case "read":
                        key = data["chunk_id"], data["session"], event["author"]
                        is_there = reads.get(key, -1) >= data["complete"]
                    case "facts":  # the members take none back
                        stated = ((fact["fact_key"], fact["text"]) for fact in data["facts"])
                        is_there = all((data["chunk_id"], *fact) in facts for fact in stated)
                    case "note":
                        is_there = notes.get(data["note_id"], -1) >= data["version"]
                    case "snapshot":
                        is_there = event["snapshot"] in held["snapshots"]
                    case kind:
                        is_there = data[f"{kind}_id"] in held[f"{kind}s"]
                if not (is_there and event["event_id"] in held["events"]):
                    yield f"the acknowledged {event['type']} event {event['event_id']} is lost"


def _drained(history: History, final: FinalState) -> Iterator[str]:
    for member, ledger in final.ledgers.items():
        if ledger["outbox"] and "puller" not in member:  # whose token may send nothing
            yield f"the outbox of {member} still holds {ledger['outbox'][0]}"
        for kind in ("reads", "claims"):
            for row in set(ledger[kind]) - set(final.stored[TEAM_OF[member]][kind]):
                yield f"one of the {kind} of {member} never arrived: {row}"
    texts = Counter(row[1] for stored in final.stored.values() for row in stored["findings"])
    for command in history.commands:
        if command.arguments[:2] == ["findings", "add"]:
            copies = texts[command.arguments[2]]
            if copies > 1 or (copies == 0 and command.status == 0):
                yield f"{command.arguments[2]!r} is stored {copies} times"


def _completed_once(history: History, final: FinalState) -> Iterator[str]:
    leases: dict[str, dict[str, str]] = defaultdict(dict)  # when each token was given, by job
    for job in filter(None, (call.answer["job"] for call in history.successes("claim"))):
        leases[job["job_id"]][job["lease_token"]] = job["updated_at"]
    winners: dict[str, dict[str, Any]] = defaultdict(dict)  # each token's result, by job
    for call in history.successes("complete"):
        if call.asked["status"] == "done":
            winners[call.answer["job"]["job_id"]][call.asked["lease_token"]] = call.asked["result"]
    results = {job.job_id: json.loads(job.result) for job in final.jobs}
    for job_id, accepted in winners.items():
        if len(accepted) > 1:
            yield f"job {job_id} has {len(accepted)} accepted completions"
        for token, result in accepted.items():
            if leases[job_id][token] < max(leases[job_id].values()):
                yield f"job {job_id} was completed by a lease that was not its last"
            if results.get(job_id) != result:
                yield f"job {job_id} has lost an accepted result"


def _none_lost(history: History, final: FinalState) -> Iterator[str]:
    created = {job["job_id"] for call in history.successes("jobs") for job in call.answer["jobs"]}
    for job_id in created - {job.job_id for job in final.jobs}:
        yield f"job {job_id} was created, and is gone"
    if len({(job.repo_id, job.dedupe_key) for job in final.jobs}) < len(final.jobs):
        yield "a segment has two jobs"
    findings = {(team, row[0]) for team in TEAMS for row in final.stored[team]["findings"]}
    for job in final.jobs:
        if job.status != "done":
            yield f"job {job.job_id} is still {job.status}"
        elif (job.repo_id, json.loads(job.result)["finding_id"]) not in findings:
            yield f"job {job.job_id} is done, but its summary is not stored"


def _converged(_: History, final: FinalState) -> Iterator[str]:
    for member, ledger in final.ledgers.items():
        for kind in ("findings", "facts", "answers", "coverage"):
            stored = final.stored[TEAM_OF[member]][kind]
            for row in _surplus(stored, ledger[kind]):
                yield f"{member} lacks one of the service's {kind}: {row}"
            unshared = ledger["unshared facts"] if kind == "facts" else []
            for row in _surplus(ledger[kind], stored + unshared):
                yield f"{member} has {kind} that the service lacks: {row}"


def _surplus(these: Rows, those: Rows) -> Rows:
    return list(Counter(these) - Counter(those))


def _kept_apart(history: History, final: FinalState) -> Iterator[str]:
    for call in history.calls:
        rival = rival_of(TEAM_OF[call.member])
        if rival in call.reply or (rival in call.path and call.has_succeeded):
            yield f"{call.member} was shown data of {rival} by {call.method} {call.path}"
    for team, stored in final.stored.items():
        if rival_of(team) in str(stored):
            yield f"data of {rival_of(team)} is stored under {team}"


def _orderly(history: History, final: FinalState) -> Iterator[str]:
    yield from history.problems
    for call in history.calls:
        if call.status and call.status >= 500 and call.status != 503:
            yield f"{call.method} {call.path} got {call.status}"
    for command in history.commands:
        if "Traceback" in command.errors:
            yield f"`auwai {' '.join(command.arguments)}` crashed: {command.errors[-1000:]}"
    for member, ledger in final.ledgers.items():
        if ledger["integrity"] != [("ok",)]:
            yield f"the ledger of {member} is damaged: {ledger['integrity'][0]}"


_PROMISES: dict[str, list[Callable[[History, FinalState], Iterator[str]]]] = {
    "events": [_counted_once, _stored, _drained],
    "jobs": [_completed_once, _none_lost],
    "pulls": [_converged],
    "isolation": [_kept_apart],
    "recovery": [_orderly],
}


def breaches(history: History, final: FinalState) -> dict[str, list[str]]:
    """What breaks each promise, for the promises that are broken."""
    found = {
        promise: [breach for check in checks for breach in check(history, final)]
        for promise, checks in _PROMISES.items()
    }
    return {promise: listed for promise, listed in found.items() if listed}
