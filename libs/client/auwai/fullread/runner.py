"""Keeps several commands busy with a plan's segments until none is left.

This thread claims and renews. Each segment has a thread of its own, so that a slow command or a
long sync costs no lease.
"""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol

from auwai.errors import AuwaiError
from auwai.fullread import worker
from auwai.fullread.attempt import AttemptResult, attempt, session_for
from auwai.fullread.job_store import Job, JobStore
from auwai.fullread.run_state import RunOptions, RunState, may_pass
from auwai.ledger import leases
from auwai.ledger.leases import Lease
from auwai.workspace import Workspace

_TICK_SECONDS = 0.1
_PAUSE_SECONDS = 1.0  # before asking again, when there was no job or no answer
_RENEWALS_PER_LEASE = 3


class Observer(Protocol):
    """Hears how a run is getting on."""

    def started(self, lease: Lease) -> None: ...

    def ended(self, result: AttemptResult) -> None: ...

    def remark(self, message: str) -> None: ...


@dataclass
class _Held:
    lease: Lease
    renew_at: float


class Runner:
    """Claims segments, starts an attempt at each, and renews their leases."""

    def __init__(
        self,
        workspace: Workspace,
        store: JobStore,
        plan_id: str | None,
        options: RunOptions,
        state: RunState,
        observer: Observer,
    ) -> None:
        self._work, self._store, self._plan_id = workspace, store, plan_id
        self._options, self._state, self._observer = options, state, observer
        self._pool = ThreadPoolExecutor(options.workers)
        self._held: dict[Future[AttemptResult], _Held] = {}
        self.results: list[AttemptResult] = []
        self.passed_over: list[str] = []
        self._claim_at = 0.0
        self._is_drained = self._is_waiting = False
        self._silent_since: float | None = None

    def run(self, jobs: list[Job]) -> None:
        leased = [job.job_id for job in jobs if job.status == "leased"]
        with self._pool:
            try:
                for lease in leases.summed_up(self._work.ledger, leased):
                    self._start(lease)
                while self._held or self._wants_more():
                    self._step()
            except BaseException:
                self._state.interrupt()  # no command may outlive its renewals
                raise

    def _wants_more(self) -> bool:
        state, limit = self._state, self._options.limit
        has_enough = limit is not None and len(self.results) + len(self._held) >= limit
        return not (self._is_drained or state.stopped or state.is_interrupted or has_enough)

    def _step(self) -> None:
        for held in self._held.values():
            if time.monotonic() >= held.renew_at:
                self._renew(held)
        has_room = len(self._held) < self._options.workers
        if has_room and self._wants_more() and time.monotonic() >= self._claim_at:
            self._ask(self._claim)
        elif not self._held:
            time.sleep(_TICK_SECONDS)
        else:
            wait(self._held, _TICK_SECONDS, FIRST_COMPLETED)
        for future in [future for future in self._held if future.done()]:
            del self._held[future]
            self.results.append(future.result())
            self._observer.ended(future.result())
            self._is_drained, self._claim_at = False, 0  # its job may be free, or another's now

    def _ask(self, call: Callable[[], None]) -> bool:
        """Whether the store has answered. An outage stops the run only once it has lasted."""
        try:
            call()
        except AuwaiError as error:
            self._claim_at = time.monotonic() + _PAUSE_SECONDS
            if may_pass(error) and self._silent_since is None:
                self._silent_since = time.monotonic()
                self._observer.remark(
                    f"Trying for up to {self._options.outage_seconds:g} s: {error}"
                )
            lasted = time.monotonic() - (self._silent_since or 0)
            if not may_pass(error) or lasted > self._options.outage_seconds:
                self._state.stop(error.worded(self._work.caller.wording))
            return False
        if self._silent_since is not None:
            self._silent_since = None
            self._observer.remark("The service is back.")
        return True

    def _renew(self, held: _Held) -> None:
        lease = held.lease

        def renew() -> None:
            try:
                self._store.renew(lease.job_id, lease.lease_token, lease.lease_seconds)
            except AuwaiError as error:
                if error.code not in ("lease_lost", "not_found"):
                    raise
                self._state.lost.add(lease.lease_token)

        pause = lease.lease_seconds / _RENEWALS_PER_LEASE if self._ask(renew) else _PAUSE_SECONDS
        held.renew_at = time.monotonic() + pause

    def _claim(self) -> None:
        own = [held.lease.job_id for held in self._held.values()]
        if self._claim_one(own):
            return
        # A lease may be a dead worker's, and then its job comes free when it runs out.
        others = [j for j in self._store.jobs(self._plan_id, "leased") if j.job_id not in own]
        if not others:
            self._is_drained = not self._claim_one(own)  # one may have been released meanwhile
        elif not (self._is_waiting or self._held):
            self._is_waiting = True
            self._observer.remark(f"Waiting for the jobs that others hold: {len(others):,}.")
        self._claim_at = time.monotonic() + _PAUSE_SECONDS

    def _claim_one(self, own: list[str]) -> bool:
        """`own` is passed over, since a lease may have run out during an outage."""
        options, ledger = self._options, self._work.ledger
        busy = {held.lease.worker for held in self._held.values()}
        names = (f"{options.name}-{number}" for number in range(1, options.workers + 1))
        name = next(name for name in names if name not in busy)
        job, reasons, _ = worker.claim(
            self._work, self._store, name, options.lease_seconds, self._plan_id, own
        )
        for reason in reasons:
            if reason not in self.passed_over:
                self.passed_over.append(reason)
                self._observer.remark(f"A job was passed over: {reason}.")
        if job is None:
            return False
        lease = worker.find_lease(self._work, job.job_id, name, remote=options.remote)
        lease = lease._replace(session=session_for(lease), author=name)
        leases.save(ledger, lease)
        self._is_waiting = False
        self._start(lease)
        self._observer.started(lease)
        return True

    def _start(self, lease: Lease) -> None:
        caller = self._work.caller._replace(progress=None)
        future = self._pool.submit(
            attempt, self._work.root, caller, lease, self._options, self._state
        )
        self._held[future] = _Held(
            lease, time.monotonic() + lease.lease_seconds / _RENEWALS_PER_LEASE
        )
