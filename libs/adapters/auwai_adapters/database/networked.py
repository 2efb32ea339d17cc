"""What database servers share: a time limit on each call, transactions, and one primary."""

import asyncio
import copy
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import ClassVar

from auwai_adapters.causes import cause_of
from auwai_adapters.database.connection import (
    Connection,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
)
from auwai_adapters.urls import ServerUrl

CONNECT_SECONDS = 10
LOCK_SECONDS = 10
STATEMENT_SECONDS = 25
# A server ends a session that is silent this long with locks held, so a frozen replica loses them.
SILENCE_SECONDS = 30

READ_ONLY = "it is read-only, and the service needs the primary"

_LINK_ERRORS = (OSError, RuntimeError)  # uvloop raises the second for a write to a closed socket


class NetworkedConnection(Connection):
    """A connection to a database server, with a time limit on each call."""

    for_update = "FOR UPDATE"
    skip_locked = "FOR UPDATE SKIP LOCKED"
    driver_errors: ClassVar[tuple[type[Exception], ...]]

    _time_limit: float | None = STATEMENT_SECONDS

    @abstractmethod
    async def prepare_session(self) -> None: ...

    @abstractmethod
    def translate(self, error: Exception) -> DatabaseError:
        """Say whose fault one of `driver_errors` is."""

    @abstractmethod
    def abort(self) -> None:
        """Drop the connection without a word to the server, which then rolls back."""

    @abstractmethod
    async def end_session(self) -> None:
        """Tell the server that the session is over, so that it logs no error."""

    @abstractmethod
    async def is_read_only(self) -> bool: ...

    async def ping(self) -> None:
        if await self.is_read_only():
            raise DatabaseUnavailable(READ_ONLY)

    async def control(self, sql: str) -> None:
        """Begin or end a transaction."""
        await self.execute(sql)

    async def begin(self) -> None:
        await self.control("BEGIN")

    def allow_long_statements(self) -> None:
        self._time_limit = None

    async def close(self) -> None:
        with suppress(*_LINK_ERRORS, *self.driver_errors):
            await asyncio.wait_for(self.end_session(), 1)
        self.abort()

    @asynccontextmanager
    async def calling(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._time_limit):
                yield
        except self.driver_errors as error:
            raise self.translate(error) from error
        except _LINK_ERRORS as error:  # a timeout too, after which the driver's state is unknown
            self.abort()
            raise DatabaseUnavailable(cause_of(error)) from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        try:
            await self.begin()
            yield
            await self.control("COMMIT")
        except (DatabaseUnavailable, asyncio.CancelledError):
            self.abort()
            raise
        except Exception:
            await self.control("ROLLBACK")
            raise


class NetworkedDriver(Driver):
    """Connects to whichever of its URL's hosts is the primary. Names are looked up each time."""

    def __init__(self, url: ServerUrl) -> None:
        self.location = url.masked
        self._hosts = url.hosts.split(",")
        self._needs_primary = True

    @abstractmethod
    async def connect_to(self, host: str) -> NetworkedConnection:
        """`host` is as the URL has it, with its port."""

    def for_reading(self) -> Driver:
        reader = copy.copy(self)
        reader._needs_primary = False
        return reader

    async def connect(self) -> Connection:
        causes = {}
        for host in self._hosts:
            try:
                connection = await self._checked(await self.connect_to(host))
            except DatabaseUnavailable as error:
                causes[host] = str(error)
                continue
            # It comes first from now on: a former primary may come back believing that it still is.
            self._hosts = sorted(self._hosts, key=host.__ne__)
            return connection
        named = (f"{host}: {cause}" if len(causes) > 1 else cause for host, cause in causes.items())
        raise DatabaseUnavailable("; ".join(named))

    async def _checked(self, connection: NetworkedConnection) -> Connection:
        try:
            await connection.prepare_session()
            if self._needs_primary:
                await connection.ping()
        except BaseException:
            await connection.close()
            raise
        return connection
