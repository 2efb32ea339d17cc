"""Holds a run's history and its final state to the promises. Each check yields what breaks one."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from auwai_protocol.terms import status_order
from scripts.faults.final_state import FinalState
from scripts.faults.history import Call, Era, History, Rows
from scripts.faults.teams import ROLE_OF, TEAM_OF, TEAMS, rival_of

Check = Callable[[History, FinalState], Iterator[str]]


def _in_each_era(check: Callable[[History, History, Era], Iterator[str]]) -> Check:
    """What an operator has deleted on purpose is no breach, so an era answers for its own calls."""
    return lambda whole, _: (it for own, era in whole.by_era() for it in check(whole, own, era))


def _counted_once(whole: History, history: History, era: Era) -> Iterator[str]:
    """An answer gives only counts, so these are held to what was sent and answered by then."""
    for team in TEAMS:
        syncs = [c for c in history.calls if c.action == "sync" and TEAM_OF[c.member] == team]
        senders: dict[str, list[Call]] = defaultdict(list)
        for call in (c for c in whole.calls if c.action == "sync"):
            for event in call.asked["events"] if TEAM_OF[call.member] == team else ():
                senders[event["event_id"]].append(call)
        began = min((call.began for call in syncs), default=0)
        for call in (call for call in syncs if call.has_succeeded):
            others = [
                [other for other in senders[event["event_id"]] if other is not call]
                for event in _acknowledged(call)
            ]
            new = sum(
                not any(_acknowledged_by(o, call.began) and o.began >= began for o in each)
                for each in others
            )
            resent = sum(any(o.began < (call.ended or 0) for o in each) for each in others)
            if call.answer["accepted"] > new:
                yield f"{call.member} had an event accepted that was acknowledged before"
            if call.answer["duplicates"] > resent:
                yield f"{call.member} had a new event taken for a duplicate"
        accepted = sum(call.answer["accepted"] for call in syncs if call.has_succeeded)
        if accepted > len(era.stored[team]["events"]):
            yield f"{team} had more events accepted than are stored"


def _acknowledged(sync: Call) -> list[Any]:
    rejected = {rejection["event_id"] for rejection in sync.answer["rejected"]}
    return [event for event in sync.asked["events"] if event["event_id"] not in rejected]


def _acknowledged_by(sync: Call, moment: float) -> bool:
    is_in_time = sync.has_succeeded and (sync.ended or math.inf) < moment
    return is_in_time and not sync.answer["rejected"]


def _stored(_: History, history: History, era: Era) -> Iterator[str]:
    for team, stored in era.stored.items():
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
                    case _ if data.get("finding_id") in history.purged:
                        is_there = True
                    case "placements" | "purge":  # the members' views show what these have done
                        is_there = True
                    case "history":
                        is_there = data["entry_id"] in held["history"]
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
    last = history.eras[-1]
    for member, ledger in final.ledgers.items():
        if ledger["outbox"] and ROLE_OF[member] != "puller":  # whose token may send nothing
            yield f"the outbox of {member} still holds {ledger['outbox'][0]}"
        for kind in ("reads", "claims"):
            for row in set(ledger[kind]) - set(last.stored[TEAM_OF[member]][kind]):
                yield f"one of the {kind} of {member} never arrived: {row}"
    texts = Counter(row[1] for stored in last.stored.values() for row in stored["findings"])
    for command in history.commands:
        if command.arguments[:2] == ["findings", "add"]:
            copies = texts[command.arguments[2]]
            is_due = command.status == 0 and command.arguments[2] not in history.purged.values()
            if copies > 1 or (copies == 0 and is_due):
                yield f"{command.arguments[2]!r} is stored {copies} times"


def _completed_once(_: History, history: History, era: Era) -> Iterator[str]:
    leases: dict[str, dict[str, str]] = defaultdict(dict)  # when each token was given, by job
    for job in filter(None, (call.answer["job"] for call in history.successes("claim"))):
        leases[job["job_id"]][job["lease_token"]] = job["updated_at"]
    winners: dict[str, dict[str, Any]] = defaultdict(dict)  # each token's result, by job
    for call in history.successes("complete"):
        if call.asked["status"] == "done":
            winners[call.answer["job"]["job_id"]][call.asked["lease_token"]] = call.asked["result"]
    results = {job.job_id: json.loads(job.result) for job in era.jobs}
    for job_id, accepted in winners.items():
        if len(accepted) > 1:
            yield f"job {job_id} has {len(accepted)} accepted completions"
        for token, result in accepted.items():
            if leases[job_id].get(token, "") < max(leases[job_id].values(), default=""):
                yield f"job {job_id} was completed by a lease that was not its last"
            if results.get(job_id) != result:
                yield f"job {job_id} has lost an accepted result"


def _none_lost(_: History, history: History, era: Era) -> Iterator[str]:
    created = {job["job_id"] for call in history.successes("jobs") for job in call.answer["jobs"]}
    for job_id in created - {job.job_id for job in era.jobs}:
        yield f"job {job_id} was created, and is gone"
    if len({(job.repo_id, job.dedupe_key) for job in era.jobs}) < len(era.jobs):
        yield "a segment has two jobs"


def _all_done(history: History, _: FinalState) -> Iterator[str]:
    last = history.eras[-1]
    findings = {(team, row[0]) for team in TEAMS for row in last.stored[team]["findings"]}
    for job in last.jobs:
        if job.status != "done":
            yield f"job {job.job_id} is still {job.status}"
        elif (job.repo_id, json.loads(job.result)["finding_id"]) not in findings:
            yield f"job {job.job_id} is done, but its summary is not stored"


def _converged(history: History, final: FinalState) -> Iterator[str]:
    for member, ledger in final.ledgers.items():
        for kind in ledger.keys() & {"findings", "facts", "answers", "coverage"}:
            stored = history.eras[-1].stored[TEAM_OF[member]][kind]
            ahead = _known_to_puller_alone(history, member, ledger) if kind == "findings" else ()
            stored, held = (
                [it for it in rows if it[0] not in ahead] for rows in (stored, ledger[kind])
            )
            collected = _collected(history, member, ledger) if kind == "facts" else []
            for row in _surplus(stored, held + collected):
                yield f"{member} lacks one of the service's {kind}: {row}"
            unshared = ledger["unshared facts"] if kind == "facts" else []
            for row in _surplus(held, stored + unshared):
                yield f"{member} has {kind} that the service lacks: {row}"


def _known_to_puller_alone(history: History, member: str, ledger: dict[str, Rows]) -> set[str]:
    """The findings with a lost status, which 1.0 has forgotten and a `read` token cannot send."""
    changes = (it.arguments for it in history.commands if ROLE_OF[it.member] == "old")
    by_old = {words[2] for words in changes if words[:1] == ["findings"] and len(words) == 3}
    stored = history.eras[-1].stored[TEAM_OF[member]]["findings"]
    order = {row[0]: status_order(row[4], row[3]) for row in stored}
    ahead = (row for row in ledger["findings"] if row[0] in by_old & order.keys())
    is_puller = ROLE_OF[member] == "puller"
    return {row[0] for row in ahead if is_puller and status_order(row[4], row[3]) > order[row[0]]}


def _collected(history: History, member: str, ledger: dict[str, Rows]) -> Rows:
    """A tree that changes forgets old chunks with their facts, and soon if its clock jumps."""
    if ROLE_OF[member] not in ("author", "sparse"):
        return []
    held = {row[0] for row in ledger["chunks"]}
    extracted = history.eras[-1].stored[TEAM_OF[member]]["extracted facts"]
    return [row for row in extracted if row[0] not in held]


def _agreed(history: History, final: FinalState) -> Iterator[str]:
    for member, (ledger, service, _default) in final.views.items():
        ahead = _known_to_puller_alone(history, member, final.ledgers[member])
        for subject in (ledger.keys() | service.keys()) - {f"finding {it}" for it in ahead}:
            here, there = ledger.get(subject), service.get(subject)
            if here is None or there is None:
                yield f"only {'the service' if there else member} shows {subject}: {here or there}"
            elif names := [name for name in here if here[name] != there[name]]:
                said = ([side[name] for name in names] for side in (here, there))
                yield "{} and the service differ on the {} of {}: {} and {}".format(
                    member, ", ".join(names), subject, *said
                )


def _attributed(_: History, final: FinalState) -> Iterator[str]:
    """All might agree on a wrong name. Each member writes its own into its findings."""
    for member, views in final.views.items():
        for shown in views.service.values():
            names = {shown["author"], shown["principal"]}
            if (words := shown.get("text", "").split())[:1] == ["A"] and names != {words[3]}:
                yield f"{member} is shown {shown['text']!r} under the names {sorted(names)}"


def _newest_by_default(history: History, final: FinalState) -> Iterator[str]:
    defaults = {TEAM_OF[member]: views.default_snapshot for member, views in final.views.items()}
    for team in (team for team in TEAMS if defaults[team] != history.newest[team]):
        yield f"the default snapshot of {team} is not its last pushed tree"


def _surplus(these: Rows, those: Rows) -> Rows:
    return list(Counter(these) - Counter(those))


def _kept_apart(history: History, final: FinalState) -> Iterator[str]:
    for call in history.calls:
        rival = rival_of(TEAM_OF[call.member])
        if rival in call.reply or (rival in call.path and call.has_succeeded):
            yield f"{call.member} was shown data of {rival} by {call.method} {call.path}"
    for team, stored in history.eras[-1].stored.items():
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


_PROMISES: dict[str, list[Check]] = {
    "events": [_in_each_era(_counted_once), _in_each_era(_stored), _drained],
    "jobs": [_in_each_era(_completed_once), _in_each_era(_none_lost), _all_done],
    "pulls": [_converged],
    "agreement": [_agreed, _attributed],
    "branches": [_newest_by_default],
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
