"""What an operator does to the service's data: failing over, restoring, emptying and pruning.

Whatever loses data ends an era. Calls are turned away meanwhile, and the stores are read first, so
that the checker can hold that era's calls to them.
"""

import io
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from auwai_protocol.errors import NotStored
from auwai_server import Server
from deploy.backends.replication import Replication
from scripts.faults.deployment import Deployment
from scripts.faults.final_state import read_stores
from scripts.faults.history import Call, Era, History
from scripts.faults.injection import EVERYTHING, FaultKind
from scripts.faults.nodes import Store
from scripts.faults.teams import TEAMS


class Operator:
    """Has the service's settings, and its database's files."""

    def __init__(self, deployment: Deployment, history: History, folder: Path) -> None:
        self._deployment, self._history, self._folder = deployment, history, folder
        settings = deployment.direct_settings.items()
        self._server = Server({name.removeprefix("AUWAI_").lower(): v for name, v in settings}, {})

    def kinds(self) -> Iterator[FaultKind]:
        acts = {
            "restore from the database's backup": self._restore_database,
            "restore from an export": self._restore_export,
            "empty the service": self._empty,
            "prune and purge": self._prune,
        }
        for name, act in acts.items():
            yield FaultKind(name, EVERYTHING, partial(_always_strikes, act))
        for store in self._deployment.stores:
            if isinstance(servers := store.servers, Replication):
                switch = partial(_always_strikes, partial(_switch_over, store, servers))
                yield FaultKind(f"switchover of the {store.name}", EVERYTHING, switch)
                fail = partial(self._fail_over, store, servers)
                yield FaultKind(f"failover of the {store.name}", EVERYTHING, fail)

    def _fail_over(self, store: Store, servers: Replication, _: random.Random) -> bool:
        """The primary dies with an acknowledged write that its replica never got."""
        store.revive()
        servers.add_replica()
        servers.cut_off()
        action, cut_at = "sync" if store.name == "database" else "complete", time.monotonic()

        def is_lost(call: Call) -> bool:
            is_due = call.action == action and call.began > cut_at and call.has_written
            return is_due and bool(action == "complete" or call.answer["accepted"])

        with self._deployment.proxy.holding(is_lost) as hold:
            pass
        with self._era_ending():
            store.kill()
            servers.promote()
        return hold.call is not None

    def _restore_database(self, rng: random.Random) -> None:
        """From a copy of its files, or on SQLite by its backup API. The service keeps running."""
        store = next((it for it in self._deployment.stores if it.name == "database"), None)
        live, backup = self._folder / "knowledge.sqlite", self._folder / "backup.sqlite"
        if store:
            store.back_up()
        else:
            _copy_sqlite(live, backup)
        with self._later(rng):
            if store:
                store.restore()
            else:
                _copy_sqlite(backup, live)

    def _restore_export(self, rng: random.Random) -> None:
        self._server.export(export := io.BytesIO())
        with self._later(rng):
            self._purge_repos()
            self._server.import_(io.BytesIO(export.getvalue()))

    def _empty(self, _: random.Random) -> None:
        with self._era_ending():
            self._purge_repos()

    def _prune(self, rng: random.Random) -> None:
        with self._era_ending() as era:
            self._server.prune(0)
            team = rng.choice(TEAMS)
            if found := [it for it in era.stored[team]["findings"] if "author" in it[2]]:
                finding_id, text, *_ = rng.choice(found)
                self._history.purged[finding_id] = text
                self._server.purge(team, finding_id)

    @contextmanager
    def _later(self, rng: random.Random) -> Iterator[None]:
        time.sleep(rng.uniform(1, 2.5))  # so that there is something to lose
        with self._era_ending():
            yield

    @contextmanager
    def _era_ending(self) -> Iterator[Era]:
        with self._deployment.proxy.closed():
            self._history.eras.append(era := read_stores(self._deployment))
            yield era

    def _purge_repos(self) -> None:
        for team in TEAMS:
            with suppress(NotStored):  # none of its members has called since it was last emptied
                self._server.purge(team, None)


def _switch_over(store: Store, servers: Replication, rng: random.Random) -> None:
    """Under load, and with nothing lost. The former primary stays up, and is read-only."""
    store.revive()
    servers.add_replica()
    servers.demote()
    time.sleep(rng.random())
    servers.promote()


def _always_strikes(act: Callable[[random.Random], None], rng: random.Random) -> bool:
    act(rng)
    return True


def _copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
