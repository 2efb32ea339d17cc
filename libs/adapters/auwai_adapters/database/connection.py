"""What a database driver provides. Queries are written once, with `?` for each value."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, ClassVar

Row = Sequence[Any]


class DatabaseError(Exception):
    """The database refused a statement. A driver's own errors go no further than its adapter."""


class DatabaseUnavailable(DatabaseError):
    """The database, not the statement, is at fault: it is unreachable, locked, full or damaged."""


class Connection(ABC):
    types: ClassVar[Mapping[str, str]]  # the SQL for each placeholder in `schema.py`
    for_update: ClassVar[str]  # ends a SELECT whose rows stay locked until the commit
    skip_locked: ClassVar[str]  # the same, passing over rows that another replica has locked

    @abstractmethod
    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]: ...

    @abstractmethod
    async def execute(self, sql: str, values: Row = ()) -> None: ...

    @abstractmethod
    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def on_conflict(self, key: Sequence[str], replace: Sequence[str]) -> str:
        """End an INSERT so that a row with the same key gets the new values of `replace`."""

    @abstractmethod
    def transaction(self) -> AbstractAsyncContextManager[None]:
        """A write transaction that is durable once the block ends, and rolled back if it raises."""

    @abstractmethod
    def migration_step(self) -> AbstractAsyncContextManager[None]:
        """A transaction that first waits for every other process's migration step."""

    @abstractmethod
    async def has_table(self, name: str) -> bool: ...

    @abstractmethod
    async def now(self) -> int:
        """The store's clock, in Unix milliseconds."""

    @abstractmethod
    async def close(self) -> None: ...


class Driver(ABC):
    """Makes connections to the database at one URL."""

    name: str  # as `/health` reports it
    location: str  # for messages, so without a password

    @abstractmethod
    async def connect(self) -> Connection: ...

    @abstractmethod
    async def inspect(self) -> Connection | None:
        """A connection that writes nothing, or None if there is no database yet."""
