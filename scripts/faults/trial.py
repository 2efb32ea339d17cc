"""One run: the members work through waves of faults, finish undisturbed, and sync a last time."""

import os
import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from scripts.faults.deployment import Deployment, Setup, deployed
from scripts.faults.final_state import FinalState, final_state_of, read_stores
from scripts.faults.history import Fault, History
from scripts.faults.injection import EVERYTHING, FaultKind, Injector
from scripts.faults.members import Member
from scripts.faults.repository import make_remote
from scripts.faults.roles import WORKLOADS, TrialState
from scripts.faults.teams import IDENTITIES, TEAMS
from scripts.faults.upheavals import Operator
from scripts.releases import RELEASES, python_path, unpack_packages

_WAVE_SIZES = (1, 3, 4, 5, 6)
_RECOVERY_SECONDS = 90
_TICK_SECONDS = 0.1
_INHERITED = ("PATH", "PYTHONPATH")


class TrialOptions(NamedTuple):
    """Which faults a run injects, and how many."""

    seed: int
    faults: int
    seconds: float  # after which no more are started
    only: Sequence[str]  # the starts of the names of the faults to use; none for all


def trial(setup: Setup, options: TrialOptions, folder: Path) -> tuple[History, FinalState]:
    history = History()
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["HOME"] = str(folder)
    for team in TEAMS:
        make_remote(folder / team, environment)
    (folder / "release").mkdir()
    of_release = python_path(unpack_packages(min(RELEASES), folder / "release"))
    everyone = [
        Member(each, folder, environment | (of_release if each.role == "old" else {}), history)
        for each in IDENTITIES
    ]
    clients = [member for member in everyone if member.identity.role != "outsider"]
    with (
        deployed(setup, folder, environment, IDENTITIES, history) as deployment,
        ThreadPoolExecutor(len(everyone)) as pool,
    ):
        list(pool.map(lambda member: member.join(deployment.url), clients))
        state = TrialState(deployment.url, history, threading.Event(), threading.Event())
        workloads = [
            pool.submit(
                WORKLOADS[m.identity.role], m, state, random.Random(f"{options.seed} {m.name}")
            )
            for m in everyone
        ]
        try:
            rng = random.Random(f"{options.seed} {setup}")
            operator = Operator(deployment, history, folder)
            _Waves(deployment, clients, operator, history, rng).run(options)
            state.is_over.set()
            if wait(workloads, _RECOVERY_SECONDS).not_done:
                history.problems.append("the members could not finish their work")
        finally:
            state.is_over.set()
            state.is_abandoned.set()
            while wait(workloads, _TICK_SECONDS).not_done:
                for member in clients:
                    member.kill()
        for workload in workloads:
            workload.result()
        for member in (each for each in clients if each.identity.role == "author"):
            history.newest[member.identity.team] = _push_and_go_on(member)
        for _ in range(2):  # all have sent before the last pull of any
            list(pool.map(lambda member: member.run("sync", "--pull"), clients))
        for member in clients:  # in turn, so that each has the rulings that the others have led to
            member.run("sync", "--pull")
        final = final_state_of(deployment, clients)
        history.eras.append(read_stores(deployment))
        return history, final


def _push_and_go_on(author: Member) -> str:
    """Returns the pushed tree, which a later commit, dated ahead and not pushed, must not oust."""
    author.commit()
    author.git("push")
    author.run("sync")
    pushed = str(author.run("index")["snapshot"])
    (author.root / "unpushed.py").write_text("unpushed = True\n")
    author.clock_error = 365 * 86_400
    author.commit()
    return pushed


class _Waves:
    """A few faults at once, and then a wait until work gets done again."""

    def __init__(
        self,
        deployment: Deployment,
        clients: Sequence[Member],
        operator: Operator,
        history: History,
        rng: random.Random,
    ) -> None:
        self._deployment, self._history, self._rng = deployment, history, rng
        injector = Injector(deployment, {member.name: member for member in clients})
        self._kinds = [*injector.kinds(), *operator.kinds()]
        self._target_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def run(self, options: TrialOptions) -> None:
        kinds = [kind for kind in self._kinds if kind.name.startswith(tuple(options.only) or "")]
        if not kinds:
            raise SystemExit(f"error: the faults are: {', '.join(k.name for k in self._kinds)}")
        upcoming = self._shuffled_rounds(kinds)
        deadline = time.monotonic() + options.seconds
        while self._recovers() and (left := options.faults - len(self._history.faults)):
            if time.monotonic() > deadline:
                return
            wave = list(islice(upcoming, min(self._rng.choice(_WAVE_SIZES), left)))
            for kind in (each for each in wave if each.target == EVERYTHING):
                self._inject(kind, self._rng.random())  # and the others strike as members recover
            self._inject_together([kind for kind in wave if kind.target != EVERYTHING])

    def _inject_together(self, wave: list[FaultKind]) -> None:
        with ThreadPoolExecutor(max(_WAVE_SIZES)) as pool:
            injections = [pool.submit(self._inject, kind, self._rng.random()) for kind in wave]
            while wait(injections, _TICK_SECONDS).not_done:
                self._revive_stores()
        for injection in injections:
            injection.result()

    def _shuffled_rounds(self, kinds: list[FaultKind]) -> Iterator[FaultKind]:
        """Every kind comes once before any comes again. An operator's come half as often."""
        usual = [kind for kind in kinds if kind.target != EVERYTHING]
        for listed in cycle([kinds, usual]):
            yield from self._rng.sample(listed, len(listed))

    def _inject(self, kind: FaultKind, seed: float) -> None:
        with self._target_locks[kind.target]:
            began = time.monotonic()
            if kind.inject(random.Random(seed)):
                self._history.faults.append(Fault(kind.name, began, time.monotonic()))

    def _revive_stores(self) -> None:
        for store in self._deployment.stores:
            store.revive()

    def _recovers(self) -> bool:
        calls, problems = self._history.calls, self._history.problems
        start, deadline = len(calls), time.monotonic() + _RECOVERY_SECONDS
        while not {"sync", "complete"} <= {c.action for c in calls[start:] if c.has_written}:
            self._revive_stores()
            if time.monotonic() > deadline:
                problems.append(f"no work was done for {_RECOVERY_SECONDS} s after the last fault")
                return False
            time.sleep(_TICK_SECONDS)
        dead = [service.name for service in self._deployment.services if not service.roots()]
        problems += [f"{name} has ended by itself" for name in dead]
        return not dead
