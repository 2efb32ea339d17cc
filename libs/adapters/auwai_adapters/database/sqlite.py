"""SQLite, through the standard library.

sqlite3 lets go of the GIL for each row, and a thread that must win it back from a busy event loop
crawls. So short work runs on the loop. A thread gets whatever waits for the disk or runs long, and
inserts, which are put into few statements.
"""

import asyncio
import fcntl
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from itertools import chain
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar
from urllib.parse import unquote

from auwai_adapters.database.connection import (
    Connection,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
    Row,
    on_conflict,
)
from auwai_protocol.errors import SetupError
from auwai_protocol.slices import slices

Result = TypeVar("Result")

_BUSY_SECONDS = 10
_LOOP_SECONDS = 0.02  # for which a query may hold up the event loop
_STEPS_BETWEEN_LOOKS = 20_000  # at the clock, by SQLite's virtual machine
_ROWS_PER_INSERT = 256
_STATEMENT_FAULTS = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG)


def _code_of(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _translation(error: Exception) -> DatabaseError:
    is_fault = isinstance(error, sqlite3.Error) and _code_of(error) in _STATEMENT_FAULTS
    return (DatabaseError if is_fault else DatabaseUnavailable)(str(error))


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise _translation(error) from error


def _spread(sql: str, values: Row) -> tuple[str, Row]:
    """Give each item of a list a placeholder of its own."""
    if "IN ?" not in sql:
        return sql, values
    marks, flat = list[str](), list[object]()
    for value in values:
        is_list = isinstance(value, list | tuple)
        marks.append(f"({', '.join('?' * len(value))})" if is_list else "?")
        flat += value if is_list else [value]
    return sql.replace("%", "%%").replace("?", "%s") % tuple(marks), flat


def _in_powers_of_two(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """So that a table needs only a few prepared statements."""
    done = 0
    while left := len(rows) - done:
        size = min(1 << left.bit_length() - 1, _ROWS_PER_INSERT)
        yield rows[done : done + size]
        done += size


class SqliteConnection(Connection):
    types = MappingProxyType(
        {
            "id": "TEXT",
            "repo": "TEXT",
            "hash": "TEXT",
            "text": "TEXT",
            "int": "INTEGER",
            "serial": "INTEGER PRIMARY KEY AUTOINCREMENT",
            "table": "",
            "narrow_table": "WITHOUT ROWID",
        }
    )
    for_update = skip_locked = ""  # a write transaction locks the whole file

    def __init__(self, link: sqlite3.Connection, path: Path) -> None:
        self._link = link
        self._thread = ThreadPoolExecutor(1)
        self._lock_path = path.with_name(path.name + ".lock")

    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]:
        sql, values = _spread(sql, values)
        deadline = time.monotonic() + _LOOP_SECONDS
        self._link.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_LOOKS)
        try:
            return self._link.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            if _code_of(error) != sqlite3.SQLITE_INTERRUPT:
                raise _translation(error) from error
        finally:
            self._link.set_progress_handler(None, 0)
        return await self._aside(lambda: self._link.execute(sql, values).fetchall())

    async def execute(self, sql: str, values: Row = ()) -> None:
        await self._aside(lambda: self._link.execute(*_spread(sql, values)).fetchall())

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        for piece in slices(rows, _ROWS_PER_INSERT):
            with _translated():
                self._link.executemany(sql, piece)
            await asyncio.sleep(0)

    async def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: Sequence[Row],
        key: Sequence[str],
        replace: Sequence[str],
    ) -> None:
        head, marks = f"INSERT INTO {table} ({', '.join(columns)})", ",".join("?" * len(columns))

        def insert_all() -> None:
            for piece in _in_powers_of_two(rows):
                values = "),(".join([marks] * len(piece))
                sql = f"{head} VALUES ({values}) {on_conflict(key, replace)}"
                self._link.execute(sql, list(chain.from_iterable(piece)))

        if rows:
            await self._aside(insert_all)

    async def _aside(self, work: Callable[[], Result]) -> Result:
        with _translated():
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    @asynccontextmanager
    async def write_lock(self) -> AsyncIterator[None]:
        """Keep other processes from writing or checkpointing.

        SQLite's own lock does not cover the checkpoint that follows a commit, and up to 3.51.2 a
        write that races one is reported to corrupt the file.
        """
        with _translated(), self._lock_path.open("ab") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                await asyncio.to_thread(fcntl.flock, lock, fcntl.LOCK_EX)
            yield

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        async with self.write_lock():
            await self.execute("BEGIN IMMEDIATE")
            try:
                yield
                await self.execute("COMMIT")
            finally:
                if self._link.in_transaction:
                    await self._aside(self._link.rollback)

    async def begin_snapshot(self) -> None:
        await self.execute("BEGIN")

    def migration_step(self) -> AbstractAsyncContextManager[None]:
        return self.transaction()

    async def has_table(self, name: str) -> bool:
        return bool(await self.fetch("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))

    async def now(self) -> int:
        return time.time_ns() // 1_000_000  # every process on the file shares this host's clock

    async def close(self) -> None:
        await self._aside(self._link.close)
        self._thread.shutdown()


class SqliteDriver(Driver):
    name = "sqlite"

    def __init__(self, path: Path) -> None:
        self._path = path
        self.location = str(path)

    async def connect(self) -> Connection:
        with _translated():
            self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = self._open("rwc")
        try:
            async with connection.write_lock():
                await connection.execute("PRAGMA journal_mode = WAL")
            await connection.execute("PRAGMA synchronous = FULL")
            await connection.execute("PRAGMA cache_size = -32768")
        except DatabaseError:
            await connection.close()
            raise
        return connection

    async def inspect(self) -> Connection | None:
        # Not `ro`: a read-only connection leaves behind the WAL files that it makes.
        return self._open("rw") if self._path.exists() else None

    def _open(self, mode: str) -> SqliteConnection:
        uri = f"{self._path.as_uri()}?mode={mode}"
        with _translated():
            link = sqlite3.connect(
                uri, _BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
        return SqliteConnection(link, self._path)


def from_url(url: str) -> Driver:
    path = unquote(url.partition("://")[2])
    if not path.startswith("/") or not path.strip("/") or path.endswith(":memory:") or "\0" in path:
        raise SetupError(
            "a SQLite URL names a file by its absolute path: sqlite:///dir/file.sqlite"
        )
    return SqliteDriver(Path("/" + path.lstrip("/")).resolve())
