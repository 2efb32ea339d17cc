"""What connections to database servers share: a time limit on each call, and transactions."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import ClassVar

from auwai_adapters.causes import cause_of
from auwai_adapters.database.connection import Connection, DatabaseError, DatabaseUnavailable

CONNECT_SECONDS = 10
LOCK_SECONDS = 10
STATEMENT_SECONDS = 25
# A server ends a session that is silent this long with locks held, so a frozen replica loses them.
SILENCE_SECONDS = 30

_LINK_ERRORS = (OSError, RuntimeError)  # uvloop raises the second for a write to a closed socket


class NetworkedConnection(Connection):
    """A connection to a database server, with a time limit on each call."""

    for_update = "FOR UPDATE"
    skip_locked = "FOR UPDATE SKIP LOCKED"
    driver_errors: ClassVar[tuple[type[Exception], ...]]

    _time_limit: float | None = STATEMENT_SECONDS

    @abstractmethod
    def translate(self, error: Exception) -> DatabaseError:
        """Say whose fault one of `driver_errors` is."""

    @abstractmethod
    def abort(self) -> None:
        """Drop the connection without a word to the server, which then rolls back."""

    @abstractmethod
    async def end_session(self) -> None:
        """Tell the server that the session is over, so that it logs no error."""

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
        await self.execute("BEGIN")
        try:
            yield
            await self.execute("COMMIT")
        except (DatabaseUnavailable, asyncio.CancelledError):
            self.abort()
            raise
        except Exception:
            await self.execute("ROLLBACK")
            raise
