"""`fullread run`: keeps several commands busy with a plan's segments until none is left.

This thread claims and renews. Each segment has a thread of its own, so that a slow command or a
long sync costs no lease.
"""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from auwai.errors import AuwaiError
from auwai.fullread import leases, worker
from auwai.fullread.board import Board, Job
from auwai.fullread.leases import Lease
from auwai.fullread.turn import Control, Orders, Result, may_pass, session_for, take_turn
from auwai.ledger.chunks import BYTES_PER_TOKEN
from auwai.workspace import Workspace

_TICK_SECONDS = 0.1
_PAUSE_SECONDS = 1.0  # before asking again, when there was no job or no answer
_RENEWALS_PER_LEASE = 3


class Observer(Protocol):
    def started(self, lease: Lease) -> None: ...

    def ended(self, result: Result) -> None: ...

    def remark(self, message: str) -> None: ...


class Estimate(NamedTuple):
    segments: int
    tokens: int  # of the commands' input, without line numbers


class Ran(NamedTuple):
    results: list[Result]
    passed_over: list[str]


def estimate(jobs: list[Job], orders: Orders, *, with_failed: bool) -> Estimate:
    wanted = ("queued", "leased", *["failed"] * with_failed)
    sizes = [job.payload.tokens for job in jobs if job.payload and job.status in wanted]
    sizes = sizes[: orders.limit]
    return Estimate(len(sizes), sum(sizes) + len(sizes) * len(orders.prompt) // BYTES_PER_TOKEN)


@dataclass
class _Held:
    lease: Lease
    renew_at: float


class Runner:
    def __init__(
        self,
        workspace: Workspace,
        board: Board,
        plan_id: str | None,
        orders: Orders,
        control: Control,
        observer: Observer,
    ) -> None:
        self._work, self._board, self._plan_id = workspace, board, plan_id
        self._orders, self._control, self._observer = orders, control, observer
        self._pool = ThreadPoolExecutor(orders.workers)
        self._held: dict[Future[Result], _Held] = {}
        self._results: list[Result] = []
        self._passed_over: list[str] = []
        self._claim_at = 0.0
        self._is_drained = self._is_waiting = False
        self._silent_since: float | None = None

    def run(self, jobs: list[Job]) -> Ran:
        leased = [job.job_id for job in jobs if job.status == "leased"]
        with self._pool:
            try:
                for lease in leases.summed_up(self._work.ledger, leased):
                    self._start(lease)
                while self._held or self._wants_more():
                    self._step()
            except BaseException:
                self._control.is_interrupted = True  # no command may outlive its renewals
                raise
        return Ran(self._results, self._passed_over)

    def _wants_more(self) -> bool:
        control, limit = self._control, self._orders.limit
        has_enough = limit is not None and len(self._results) + len(self._held) >= limit
        return not (self._is_drained or control.stopped or control.is_interrupted or has_enough)

    def _step(self) -> None:
        for held in self._held.values():
            if time.monotonic() >= held.renew_at:
                self._renew(held)
        has_room = len(self._held) < self._orders.workers
        if has_room and self._wants_more() and time.monotonic() >= self._claim_at:
            self._ask(self._claim)
        elif not self._held:
            time.sleep(_TICK_SECONDS)
        else:
            wait(self._held, _TICK_SECONDS, FIRST_COMPLETED)
        for turn in [turn for turn in self._held if turn.done()]:
            del self._held[turn]
            self._results.append(turn.result())
            self._observer.ended(turn.result())
            self._is_drained, self._claim_at = False, 0  # its job may be free, or another's now

    def _ask(self, call: Callable[[], None]) -> bool:
        """Whether the board has answered. An outage stops the run only once it has lasted."""
        try:
            call()
        except AuwaiError as error:
            self._claim_at = time.monotonic() + _PAUSE_SECONDS
            if may_pass(error) and self._silent_since is None:
                self._silent_since = time.monotonic()
                self._observer.remark(
                    f"Trying for up to {self._orders.outage_seconds:g} s: {error}"
                )
            lasted = time.monotonic() - (self._silent_since or 0)
            if not may_pass(error) or lasted > self._orders.outage_seconds:
                self._control.stop(str(error))
            return False
        if self._silent_since is not None:
            self._silent_since = None
            self._observer.remark("The service is back.")
        return True

    def _renew(self, held: _Held) -> None:
        lease = held.lease

        def renew() -> None:
            try:
                self._board.renew(lease.job_id, lease.lease_token, lease.lease_seconds)
            except AuwaiError as error:
                if error.code not in ("lease_lost", "not_found"):
                    raise
                self._control.lost.add(lease.lease_token)

        pause = lease.lease_seconds / _RENEWALS_PER_LEASE if self._ask(renew) else _PAUSE_SECONDS
        held.renew_at = time.monotonic() + pause

    def _claim(self) -> None:
        own = [held.lease.job_id for held in self._held.values()]
        if self._claim_one(own):
            return
        # A lease may be a dead worker's, and then its job comes free when it runs out.
        others = [j for j in self._board.jobs(self._plan_id, "leased") if j.job_id not in own]
        if not others:
            self._is_drained = not self._claim_one(own)  # one may have been released meanwhile
        elif not (self._is_waiting or self._held):
            self._is_waiting = True
            self._observer.remark(f"Waiting for the jobs that others hold: {len(others):,}.")
        self._claim_at = time.monotonic() + _PAUSE_SECONDS

    def _claim_one(self, own: list[str]) -> bool:
        """`own` is passed over, since a lease may have run out during an outage."""
        orders, ledger = self._orders, self._work.ledger
        busy = {held.lease.worker for held in self._held.values()}
        names = (f"{orders.name}-{number}" for number in range(1, orders.workers + 1))
        name = next(name for name in names if name not in busy)
        job, reasons = worker.claim(
            self._work, self._board, name, orders.lease_seconds, self._plan_id, own
        )
        for reason in reasons:
            if reason not in self._passed_over:
                self._passed_over.append(reason)
                self._observer.remark(f"A job was passed over: {reason}.")
        if job is None:
            return False
        lease = leases.find_lease(self._work, job.job_id, name, remote=orders.remote)
        lease = lease._replace(session=session_for(lease), author=name)
        with ledger.writing():
            ledger.put("leases", lease)
        self._is_waiting = False
        self._start(lease)
        self._observer.started(lease)
        return True

    def _start(self, lease: Lease) -> None:
        turn = self._pool.submit(take_turn, self._work.root, lease, self._orders, self._control)
        self._held[turn] = _Held(
            lease, time.monotonic() + lease.lease_seconds / _RENEWALS_PER_LEASE
        )
