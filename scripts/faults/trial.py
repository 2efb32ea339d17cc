"""One run: the members work through waves of faults, finish in peace, and sync a last time."""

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

from scripts.faults.ending import Ending, ending_of
from scripts.faults.history import Fault, History
from scripts.faults.injection import Injector, Kind
from scripts.faults.members import Member
from scripts.faults.roles import DUTIES, Shift
from scripts.faults.stage import Setup, Stage, staged
from scripts.faults.teams import IDENTITIES

_WAVE_SIZES = (1, 3, 4, 5, 6)
_RECOVERY_SECONDS = 90
_TICK_SECONDS = 0.1
_INHERITED = ("PATH", "PYTHONPATH")


class Orders(NamedTuple):
    seed: int
    faults: int
    seconds: float  # after which no more are started
    only: Sequence[str]  # the starts of the names of the faults to use; none for all


def trial(setup: Setup, orders: Orders, folder: Path) -> tuple[History, Ending]:
    history = History()
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["HOME"] = str(folder)
    everyone = [Member(identity, folder, environment, history) for identity in IDENTITIES]
    clients = [member for member in everyone if member.identity.role != "prowler"]
    with (
        staged(setup, folder, environment, IDENTITIES, history) as stage,
        ThreadPoolExecutor(len(everyone)) as pool,
    ):
        list(pool.map(lambda member: member.join(stage.url), clients))
        shift = Shift(stage.url, history, threading.Event(), threading.Event())
        duties = [
            pool.submit(DUTIES[m.identity.role], m, shift, random.Random(f"{orders.seed} {m.name}"))
            for m in everyone
        ]
        try:
            _Waves(stage, clients, history, random.Random(f"{orders.seed} {setup}")).run(orders)
            shift.is_over.set()
            if wait(duties, _RECOVERY_SECONDS).not_done:
                history.mishaps.append("the members could not finish their work")
        finally:
            shift.is_over.set()
            shift.is_abandoned.set()
            while wait(duties, _TICK_SECONDS).not_done:
                for member in clients:
                    member.kill()
        for duty in duties:
            duty.result()
        for flags in ([], ["--pull"]):  # all have sent before any pulls
            list(pool.map(methodcaller("run", "sync", *flags), clients))
        return history, ending_of(stage, clients)


class _Waves:
    """A few faults at once, and then a wait until work gets done again."""

    def __init__(
        self, stage: Stage, clients: Sequence[Member], history: History, dice: random.Random
    ) -> None:
        self._stage, self._history, self._dice = stage, history, dice
        self._kinds = list(Injector(stage, {member.name: member for member in clients}).kinds())
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def run(self, orders: Orders) -> None:
        kinds = [kind for kind in self._kinds if kind.name.startswith(tuple(orders.only) or "")]
        if not kinds:
            raise SystemExit(f"error: the faults are: {', '.join(k.name for k in self._kinds)}")
        deck = self._deal(kinds)
        deadline = time.monotonic() + orders.seconds
        while self._recovers() and (left := orders.faults - len(self._history.faults)):
            if time.monotonic() > deadline:
                return
            wave = list(islice(deck, min(self._dice.choice(_WAVE_SIZES), left)))
            with ThreadPoolExecutor(len(wave)) as pool:
                strikes = [pool.submit(self._inject, kind, self._dice.random()) for kind in wave]
                while wait(strikes, _TICK_SECONDS).not_done:
                    self._revive_stores()
            for strike in strikes:
                strike.result()

    def _deal(self, kinds: list[Kind]) -> Iterator[Kind]:
        """Every kind comes once before any comes again."""
        while True:
            yield from self._dice.sample(kinds, len(kinds))

    def _inject(self, kind: Kind, seed: float) -> None:
        with self._turns[kind.target]:
            began = time.monotonic()
            if kind.strike(random.Random(seed)):
                self._history.faults.append(Fault(kind.name, began, time.monotonic()))

    def _revive_stores(self) -> None:
        for store in self._stage.stores:
            store.revive()

    def _recovers(self) -> bool:
        calls, mishaps = self._history.calls, self._history.mishaps
        start, deadline = len(calls), time.monotonic() + _RECOVERY_SECONDS
        while not {"sync", "complete"} <= {c.action for c in calls[start:] if c.has_written}:
            self._revive_stores()
            if time.monotonic() > deadline:
                mishaps.append(f"no work was done for {_RECOVERY_SECONDS} s after the last fault")
                return False
            time.sleep(_TICK_SECONDS)
        dead = [service.name for service in self._stage.services if not service.roots()]
        mishaps += [f"{name} has ended by itself" for name in dead]
        return not dead
