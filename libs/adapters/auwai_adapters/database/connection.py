"""What a database driver provides.

Queries are written once, with `?` for each value; `IN ?` takes a list. A statement sees all that
was committed before it began, so whoever has waited for a lock sees what its holder wrote.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, ClassVar

Row = Sequence[Any]


class DatabaseError(Exception):
    """The database refused a statement. A driver's own errors go no further than its adapter."""


class DatabaseUnavailable(DatabaseError):
    """The database, not the statement, is at fault: it is unreachable, locked, full or damaged."""


class DatabaseConflict(DatabaseError):
    """The transaction lost a deadlock or waited too long for a lock. It may be run again."""


def on_conflict(key: Sequence[str], replace: Sequence[str]) -> str:
    """The end of an upsert, in SQLite and PostgreSQL."""
    changes = ", ".join(f"{column} = excluded.{column}" for column in replace)
    return f"ON CONFLICT ({', '.join(key)}) DO {f'UPDATE SET {changes}' if replace else 'NOTHING'}"


class Connection(ABC):
    """One connection to a database, which hides its dialect and its driver's errors."""

    types: ClassVar[Mapping[str, str]]  # the SQL for each placeholder in `schema.py`
    for_update: ClassVar[str]  # ends a SELECT whose rows stay locked until the commit
    skip_locked: ClassVar[str]  # the same, passing over rows that another replica has locked
    ordered_join: ClassVar[str] = "CROSS JOIN"  # joins tables in the order written

    @abstractmethod
    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]: ...

    async def execute(self, sql: str, values: Row = ()) -> None:
        await self.fetch(sql, values)

    @abstractmethod
    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None: ...

    async def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: Sequence[Row],
        key: Sequence[str],
        replace: Sequence[str],
    ) -> None:
        """Where a row has the same key already, it only gets the new values of `replace`."""
        await self.execute_many(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            f" {on_conflict(key, replace)}",
            rows,
        )

    def using(self, index: str) -> str:
        """What to put after a table's name for a query that must follow this index."""
        return ""

    def after(self, columns: Sequence[str], values: Row) -> tuple[str, Row]:
        """The condition, and its values, that goes on from a place in an index."""
        return f"({', '.join(columns)}) > ({', '.join('?' * len(columns))})", values

    @abstractmethod
    def transaction(self) -> AbstractAsyncContextManager[None]:
        """A write transaction that is durable once the block ends, and rolled back if it raises."""

    @abstractmethod
    async def begin_snapshot(self) -> None:
        """Make this connection see one moment's data until it is closed, however late."""

    def allow_long_statements(self) -> None:  # noqa: B027
        """Lift the time limit on each statement, if there is one."""

    @abstractmethod
    def migration_step(self) -> AbstractAsyncContextManager[None]:
        """A transaction that first waits for every other process's migration step."""

    async def change_schema(self, sql: str) -> None:
        await self.execute(sql)

    @abstractmethod
    async def has_table(self, name: str) -> bool: ...

    @abstractmethod
    async def now(self) -> int:
        """The store's clock, in Unix milliseconds."""

    async def ping(self) -> None:
        """Raise unless the database is there, and takes writes."""
        await self.now()

    @abstractmethod
    async def close(self) -> None: ...


class Driver(ABC):
    """Makes connections to the database at one URL."""

    name: str  # as `/health` reports it
    location: str  # for messages, so without a password
    has_one_writer = False  # then two connections of one process would only wait for each other

    @abstractmethod
    async def connect(self) -> Connection: ...

    async def inspect(self) -> Connection | None:
        """A connection whose opening writes nothing, or None if there is no database yet."""
        return await self.for_reading().connect()

    def for_reading(self) -> "Driver":
        """The same driver, for a caller that writes nothing and so can do with a replica."""
        return self
