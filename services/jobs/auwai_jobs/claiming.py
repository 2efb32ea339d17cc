"""Claims that wait for work."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from auwai_adapters.queues import Claimed, JobFilter, JobQueue
from auwai_protocol import leases
from auwai_protocol.errors import ApiError
from auwai_protocol.jobs import ClaimJob
from auwai_protocol.routes import Caller

# `queue.arrivals` wakes waiting claims at once. Polling finds the rest: work that only another
# replica knows of, a lease or a backoff that has run out, and the signal to stop.
_POLL_SECONDS = 0.25


class Claims:
    """Claims jobs for callers, who may wait for one to arrive."""

    def __init__(self, queue: JobQueue, stopping: asyncio.Event) -> None:
        self._queue = queue
        self._stopping = stopping

    async def claim(self, caller: Caller, request: ClaimJob) -> Claimed | None:
        wanted = JobFilter(
            caller.scope(request.repo_id),
            request.kind,
            request.plan_id,
            skip_jobs=frozenset(request.skip_jobs),
        )
        lease = partial(leases.lease, request.worker, request.lease_seconds, caller.principal)
        deadline = time.monotonic() + request.wait_seconds
        while True:
            arrival = self._queue.arrivals.next
            attempt = asyncio.ensure_future(self._queue.claim(wanted, lease))
            try:
                claimed = await asyncio.shield(attempt)
            except asyncio.CancelledError:
                await self._hand_back(attempt)
                raise
            remaining = deadline - time.monotonic()
            if claimed or remaining <= 0 or self._stopping.is_set():
                return claimed
            with suppress(TimeoutError):
                await asyncio.wait_for(arrival.wait(), min(remaining, _POLL_SECONDS))

    async def _hand_back(self, attempt: asyncio.Future[Claimed | None]) -> None:
        """The caller left while its claim was committing; don't let the job wait out the lease."""
        with suppress(ApiError):
            if claimed := await attempt:
                release = partial(leases.release, claimed.job.lease_token or "")
                await self._queue.update(claimed.job.job_id, release)
