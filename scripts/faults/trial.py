"""One run: the members work through waves of faults, finish undisturbed, and sync a last time."""

import os
import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from operator import methodcaller
from pathlib import Path
from typing import NamedTuple

from scripts.faults.deployment import Deployment, Setup, deployed
from scripts.faults.final_state import FinalState, final_state_of
from scripts.faults.history import Fault, History
from scripts.faults.injection import FaultKind, Injector
from scripts.faults.members import Member
from scripts.faults.roles import WORKLOADS, TrialState
from scripts.faults.teams import IDENTITIES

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
    everyone = [Member(identity, folder, environment, history) for identity in IDENTITIES]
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
            _Waves(deployment, clients, history, rng).run(options)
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
        for flags in ([], ["--pull"]):  # all have sent before any pulls
            list(pool.map(methodcaller("run", "sync", *flags), clients))
        return history, final_state_of(deployment, clients)


class _Waves:
    """A few faults at once, and then a wait until work gets done again."""

    def __init__(
        self,
        deployment: Deployment,
        clients: Sequence[Member],
        history: History,
        rng: random.Random,
    ) -> None:
        self._deployment, self._history, self._rng = deployment, history, rng
        self._kinds = list(
            Injector(deployment, {member.name: member for member in clients}).kinds()
        )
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
            with ThreadPoolExecutor(len(wave)) as pool:
                injections = [pool.submit(self._inject, kind, self._rng.random()) for kind in wave]
                while wait(injections, _TICK_SECONDS).not_done:
                    self._revive_stores()
            for injection in injections:
                injection.result()

    def _shuffled_rounds(self, kinds: list[FaultKind]) -> Iterator[FaultKind]:
        """Every kind comes once before any comes again."""
        while True:
            yield from self._rng.sample(kinds, len(kinds))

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
