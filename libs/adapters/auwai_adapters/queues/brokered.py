"""Jobs in the database, dispatched by a broker. RabbitMQ and Kafka differ only in their `Link`.

Each job that becomes queued is published. A replica that is delivered the message wakes its
waiting claims, and acknowledges it once the job is claimed. The database still decides which job is
next, because no broker knows priorities, filters or leases. So a duplicate finds its job taken,
and a job whose message is lost is claimed all the same, by scan.
"""

import asyncio
import logging
import re
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from itertools import islice
from typing import NamedTuple

from auwai_adapters.causes import cause_of
from auwai_adapters.database import Database
from auwai_adapters.queues.db import DatabaseQueue
from auwai_adapters.queues.queue import Claimed, JobFilter, JobRecord, Transition
from auwai_protocol.errors import ApiError, StoreUnreachable

WINDOW = 2000  # the unacknowledged messages that a replica takes from one source
# A message held this long goes to the back, so that jobs nobody wants do not block the ones behind.
# RabbitMQ allows 30 minutes.
HOLD_SECONDS = 600.0
_CALL_SECONDS = 30

_TIDY_SECONDS = 1.0
_RECONNECT_SECONDS = 1.0
_CLOSE_SECONDS = 5.0
_PUBLISH_WAIT_SECONDS = 1.0  # a caller waits no longer for the broker
_PUBLISHES_AT_ONCE = 1000
_JOB_ID = re.compile(b"[0-9a-f]{32}")

log = logging.getLogger(__name__)


class Delivery(NamedTuple):
    """A message that a broker has delivered, with what is needed to acknowledge it."""

    body: bytes  # a job's id
    source: Hashable  # the queue or partition
    tag: int  # its place there
    received_at: float


class Link(ABC):
    """A connection to a broker. Once any call has failed, it is closed and another is made."""

    @abstractmethod
    async def publish(self, jobs: Sequence[JobRecord]) -> None: ...

    @abstractmethod
    async def receive(self) -> Sequence[Delivery]:
        """Wait for messages."""

    @abstractmethod
    async def acknowledge(self, deliveries: Sequence[Delivery]) -> None: ...

    @abstractmethod
    async def send_again(self, deliveries: Sequence[Delivery]) -> None:
        """Put a copy of each message at the back of its source."""

    @abstractmethod
    async def upkeep(self, busy_repos: set[str]) -> None:
        """Raise if the link is broken. Jobs of `busy_repos` were asked for since the last call."""


class BrokeredQueue(DatabaseQueue):
    """A database queue whose claims prefer the jobs that a broker has delivered."""

    def __init__(self, name: str, database: Database) -> None:
        super().__init__(database)
        self.name = name
        self._link: Link | None = None
        self._held: OrderedDict[str, dict[Hashable, Delivery]] = OrderedDict()  # by job id
        self._spent: asyncio.Queue[Delivery] = asyncio.Queue()
        self._busy_repos: set[str] = set()
        self._publishing: set[asyncio.Task[None]] = set()

    async def claim(self, wanted: JobFilter, lease: Transition) -> Claimed | None:
        if wanted.repos and len(wanted.repos) == 1:
            self._note_busy(wanted.repos[0])
        claimed = await super().claim(wanted, lease)
        if claimed and self._let_go(claimed.job.job_id):
            return claimed._replace(path="broker")
        return claimed

    async def update(self, job_id: str, change: Transition) -> JobRecord | None:
        if job := await super().update(job_id, change):
            self._note_busy(job.repo_id)
        return job

    async def announce(self, jobs: Sequence[JobRecord]) -> None:
        if self._link is None or len(self._publishing) >= _PUBLISHES_AT_ONCE:
            await super().announce(jobs)
            return
        task = asyncio.create_task(_publish(self._link, jobs))
        self._publishing.add(task)
        task.add_done_callback(self._publishing.discard)
        await asyncio.wait([task], timeout=_PUBLISH_WAIT_SECONDS)

    async def trouble(self) -> str | None:
        return None if self._link else f"{self.name} is unreachable; jobs are claimed by scan"

    async def dispatch(self, link: Link) -> None:
        """Use the link until it fails."""
        self._link = link
        duties = [
            asyncio.create_task(d(link)) for d in (self._receive, self._acknowledge, self._tidy)
        ]
        try:
            await asyncio.gather(*duties)
        finally:
            self._link = None
            running = [*duties, *self._publishing]
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            self._held.clear()  # the broker delivers them again
            self._spent = asyncio.Queue()

    def _note_busy(self, repo_id: str) -> None:
        if self._link:
            self._busy_repos.add(repo_id)

    def _let_go(self, job_id: str) -> list[Delivery]:
        deliveries = list(self._held.pop(job_id, {}).values())
        for delivery in deliveries:
            self._spent.put_nowait(delivery)
        return deliveries

    async def _receive(self, link: Link) -> None:
        while True:
            for delivery in await link.receive():
                job_id = delivery.body.decode() if _JOB_ID.fullmatch(delivery.body) else None
                if job_id is None or delivery.source in self._held.get(job_id, ()):
                    self._spent.put_nowait(delivery)
                else:
                    self._held.setdefault(job_id, {})[delivery.source] = delivery
            self.arrivals.notify()

    async def _acknowledge(self, link: Link) -> None:
        while True:
            spent = [await self._spent.get()]
            spent += [self._spent.get_nowait() for _ in range(self._spent.qsize())]
            await _in_time(link.acknowledge(spent))

    async def _tidy(self, link: Link) -> None:
        while True:
            busy, self._busy_repos = self._busy_repos, set()
            await _in_time(link.upkeep(busy))
            with suppress(ApiError):  # the database is down, which is not the link's fault
                await self._review_held(link)
            await asyncio.sleep(_TIDY_SECONDS)

    async def _review_held(self, link: Link) -> None:
        """Let go of the messages whose jobs went elsewhere, a window's worth in each turn."""
        turn = list(islice(self._held, WINDOW))
        for job_id in turn:
            self._held.move_to_end(job_id)
        queued = await self.still_queued(turn) if turn else set()
        overdue, too_old = [], time.monotonic() - HOLD_SECONDS
        for job_id in turn:
            if job_id not in queued:
                self._let_go(job_id)
            elif any(each.received_at < too_old for each in self._held.get(job_id, {}).values()):
                overdue += self._let_go(job_id)
        await _in_time(link.send_again(overdue))


async def _in_time(call: Awaitable[None]) -> None:
    async with asyncio.timeout(_CALL_SECONDS):  # `wait_for` may swallow a cancellation
        await call


async def _publish(link: Link, jobs: Sequence[JobRecord]) -> None:
    try:
        await _in_time(link.publish(jobs))
    except Exception as error:
        log.warning(
            "%d jobs were not published, and wait for a scan: %s", len(jobs), cause_of(error)
        )


@asynccontextmanager
async def open_brokered(
    name: str,
    location: str,
    connect: Callable[[], AbstractAsyncContextManager[Link]],
    database: Database,
) -> AsyncIterator[BrokeredQueue]:
    """A broker that cannot be used stops the start. One that fails later is waited for."""
    queue = BrokeredQueue(name, database)
    first = asyncio.get_running_loop().create_future()

    async def stay_connected() -> None:
        last_cause = None
        while True:
            try:
                async with asyncio.timeout(_CALL_SECONDS) as connecting, connect() as link:
                    connecting.reschedule(None)
                    if not first.done():
                        first.set_result(None)
                    last_cause = None
                    await queue.dispatch(link)
            except (Exception, asyncio.CancelledError) as error:
                if keeper.cancelling():  # else a driver has cancelled a call whose link broke
                    return
                cause = cause_of(error)
                if not first.done():
                    first.set_exception(
                        StoreUnreachable(f"cannot use the queue {location}: {cause}")
                    )
                    return
                if cause != last_cause:
                    log.warning("%s is unavailable, so jobs are claimed by scan: %s", name, cause)
                last_cause = cause
            await asyncio.sleep(_RECONNECT_SECONDS)

    keeper = asyncio.create_task(stay_connected())
    try:
        await first
        yield queue
    finally:
        keeper.cancel()
        await asyncio.wait([keeper], timeout=_CLOSE_SECONDS)
