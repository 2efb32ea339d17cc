"""Claims that wait for work."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from auwai_adapters.queues import JobFilter, JobQueue, JobRecord
from auwai_jobs import leases
from auwai_protocol.errors import ApiError
from auwai_protocol.jobs import ClaimJob, HeldJob
from auwai_protocol.routes import Caller

# Work made here wakes waiting claims at once. Polling finds the rest: work made on another replica,
# a lease or a backoff that has run out, and the signal to stop.
_POLL_SECONDS = 0.25


class Claims:
    def __init__(self, queue: JobQueue, stopping: asyncio.Event) -> None:
        self._queue = queue
        self._stopping = stopping
        self._arrival = asyncio.Event()

    def announce_work(self) -> None:
        self._arrival.set()
        self._arrival = asyncio.Event()

    async def claim(self, caller: Caller, request: ClaimJob) -> JobRecord | None:
        wanted = JobFilter(
            caller.scope(request.repo_id),
            request.kind,
            request.plan_id,
            skip_jobs=frozenset(request.skip_jobs),
        )
        lease = partial(leases.lease, request, caller.principal)
        deadline = time.monotonic() + request.wait_seconds
        while True:
            arrival = self._arrival
            attempt = asyncio.ensure_future(self._queue.claim(wanted, lease))
            try:
                job = await asyncio.shield(attempt)
            except asyncio.CancelledError:
                await self._hand_back(attempt)
                raise
            remaining = deadline - time.monotonic()
            if job or remaining <= 0 or self._stopping.is_set():
                return job
            with suppress(TimeoutError):
                await asyncio.wait_for(arrival.wait(), min(remaining, _POLL_SECONDS))

    async def _hand_back(self, attempt: asyncio.Future[JobRecord | None]) -> None:
        """The caller left while its claim was committing; don't let the job wait out the lease."""
        with suppress(ApiError):
            job = await attempt
            if job and job.lease_token:
                held = HeldJob(job_id=job.job_id, lease_token=job.lease_token)
                await self._queue.update(job.job_id, partial(leases.release, held))
                self.announce_work()
