"""One task owns the connection and serves callers in turn, committing waiting writes together."""

import asyncio
import logging
import random
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from auwai_adapters.database.connection import (
    Connection,
    DatabaseConflict,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
)
from auwai_protocol import limits
from auwai_protocol.errors import ApiError, Overloaded

Item = TypeVar("Item")
Result = TypeVar("Result")

# Serves many callers' items with set-based statements, and returns one outcome for each. It may
# be run again after a rollback. To refuse one item, it returns an error and writes nothing for it.
Batch = Callable[[Connection, Sequence[Item]], Awaitable[Sequence[Result | ApiError]]]
_Work = Batch[Any, Any]

ROUND_WEIGHT = 1200  # how much of each kind of work a round takes, so that none runs long
_READ_WEIGHT = 10  # of a read that shares no statement; all of those are one kind of work
_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.05, 2.0
_IDLE_SECONDS = 1.0  # after which a connection is tried before it is trusted
_PING_SECONDS = 3.0
_CONFLICT_SECONDS = 15.0  # for which a transaction that loses to others is run again

log = logging.getLogger(__name__)


class _Request(NamedTuple):
    work: _Work
    item: Any
    weight: int
    is_write: bool
    answer: asyncio.Future[Any]

    def settle(self, outcome: object) -> None:
        if self.answer.done():  # its caller has left
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)


class Database:
    """The services' way to the database: reads and writes queue for its one connection."""

    def __init__(self, driver: Driver) -> None:
        self.name = driver.name
        self.on_commit: list[Callable[[int], None]] = []  # each is told how many writes it held
        self._driver = driver
        self._connection: Connection | None = None
        self._waiting: dict[object, deque[_Request]] = defaultdict(deque)  # by kind of work
        self._backlog = 0
        self._wakeup = asyncio.Event()
        self._is_closing = False
        self._backoff = _FIRST_BACKOFF
        self._reconnect_at = 0.0
        self._used_at = 0.0

    async def read(self, query: Callable[[Connection], Awaitable[Result]]) -> Result:
        async def alone(connection: Connection, _: object) -> list[Result]:
            return [await query(connection)]

        result: Result = await self._submit(Database.read, alone, None, _READ_WEIGHT)
        return result

    async def read_together(self, look_up: Batch[Item, Result], item: Item) -> Result:
        """Look `item` up, with all that wait for the same `look_up`."""
        result: Result = await self._submit(look_up, look_up, item, 1)
        return result

    async def write(self, apply: Batch[Item, Result], item: Item, weight: int = 1) -> Result:
        """Apply `item`, with all that wait for the same `apply`, and return once it is durable."""
        result: Result = await self._submit(apply, apply, item, weight, is_write=True)
        return result

    def _submit(
        self, kind: object, work: _Work, item: object, weight: int, *, is_write: bool = False
    ) -> asyncio.Future[Any]:
        if self._backlog >= limits.WAITING_REQUESTS:
            raise Overloaded
        answer = asyncio.get_running_loop().create_future()
        self._waiting[kind].append(_Request(work, item, weight, is_write, answer))
        self._backlog += 1
        self._wakeup.set()
        return answer

    async def _serve(self) -> None:
        while self._waiting or not self._is_closing:
            if self._waiting:
                await self._serve_round(self._next_round())
            else:
                self._wakeup.clear()
                await self._wakeup.wait()

    def _next_round(self) -> list[_Request]:
        """Each kind of work has a share of its own, so a claim never queues behind syncs."""
        requests = []
        for kind, waiting in list(self._waiting.items()):
            weight = 0
            while waiting and weight < ROUND_WEIGHT:
                requests.append(waiting.popleft())
                weight += requests[-1].weight
            if not waiting:
                del self._waiting[kind]
        self._backlog -= len(requests)
        return [request for request in requests if not request.answer.done()]

    async def _serve_round(self, requests: list[_Request]) -> None:
        """Reads come first, so that their callers are answered while the writes commit."""
        if reads := [request for request in requests if not request.is_write]:
            await self._attempt(_query, reads)
        if writes := [request for request in requests if request.is_write]:
            await self._attempt(self._write_all, writes)
        else:
            await asyncio.sleep(0)  # SQLite's reads need not have let anything else run

    async def _write_all(self, connection: Connection, writes: list[_Request]) -> None:
        await _commit(connection, writes)
        for observe in self.on_commit:
            observe(len(writes))

    async def _attempt(
        self,
        serve: Callable[[Connection, list[_Request]], Awaitable[None]],
        requests: list[_Request],
    ) -> None:
        try:
            await serve(await self._connected(), requests)
            self._used_at = time.monotonic()
        except Exception as error:  # whatever a driver raises, this task must go on
            is_expected = isinstance(error, DatabaseError)
            log.warning("the database is unavailable: %s", error, exc_info=not is_expected)
            await self._disconnect()
            for request in requests:
                request.settle(ApiError("unavailable", "the database is unavailable; try again"))

    async def _connected(self) -> Connection:
        if self._connection and time.monotonic() - self._used_at > _IDLE_SECONDS:
            try:
                await asyncio.wait_for(self._connection.ping(), _PING_SECONDS)
            except (DatabaseError, TimeoutError):  # servers and firewalls close idle connections
                await self._disconnect()
        if self._connection is None:
            if time.monotonic() < self._reconnect_at:
                raise DatabaseUnavailable("waiting to reconnect")
            try:
                self._connection = await self._driver.connect()
            except DatabaseError as error:
                self._reconnect_at = time.monotonic() + self._backoff
                self._backoff = min(self._backoff * 2, _LONGEST_BACKOFF)
                raise DatabaseUnavailable(str(error)) from error
            self._backoff = _FIRST_BACKOFF
        return self._connection

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):
                await connection.close()


def _batches(requests: Iterable[_Request]) -> Iterable[list[_Request]]:
    by_work = defaultdict(list)
    for request in requests:
        by_work[request.work].append(request)
    return by_work.values()


async def _run(connection: Connection, batch: list[_Request]) -> list[tuple[_Request, Any]]:
    outcomes = await batch[0].work(connection, [request.item for request in batch])
    return list(zip(batch, outcomes, strict=True))


async def _query(connection: Connection, reads: list[_Request]) -> None:
    for batch in _batches(reads):
        try:
            for request, outcome in await _run(connection, batch):
                request.settle(outcome)
        except DatabaseUnavailable:
            raise
        except DatabaseConflict as error:  # a migration holds the table
            raise DatabaseUnavailable(str(error)) from error
        except Exception as error:
            for request in batch:
                request.settle(error)


async def _commit(connection: Connection, writes: list[_Request]) -> None:
    try:
        outcomes = await _transact(connection, writes)
    except DatabaseUnavailable:
        raise
    except Exception as error:
        if len(writes) == 1:
            writes[0].settle(error)
        else:  # find the request at fault, and let its neighbours through
            half = len(writes) // 2
            await _commit(connection, writes[:half])
            await _commit(connection, writes[half:])
    else:
        for request, outcome in outcomes:
            request.settle(outcome)


async def _transact(connection: Connection, writes: list[_Request]) -> list[tuple[_Request, Any]]:
    deadline = time.monotonic() + _CONFLICT_SECONDS
    while True:
        outcomes: list[tuple[_Request, Any]] = []
        try:
            async with connection.transaction():
                for batch in _batches(writes):
                    outcomes += await _run(connection, batch)
            return outcomes
        except DatabaseConflict as error:
            if time.monotonic() > deadline:
                raise DatabaseUnavailable(str(error)) from error
            await asyncio.sleep(random.uniform(0, _FIRST_BACKOFF))


@asynccontextmanager
async def open_database(driver: Driver) -> AsyncIterator[Database]:
    """Run the owner task. On the way out it finishes what it was asked, then disconnects."""
    database = Database(driver)
    owner = asyncio.create_task(database._serve())
    try:
        yield database
    finally:
        database._is_closing = True
        database._wakeup.set()
        try:
            await owner
        finally:
            await database._disconnect()
