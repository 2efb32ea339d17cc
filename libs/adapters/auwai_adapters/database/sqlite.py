"""SQLite, through aiosqlite.

sqlite3 lets go of the GIL for each row, and a thread that must win it back from a busy event loop
crawls. So short work runs on the loop, and aiosqlite's thread gets whatever waits for the disk or
runs long. Inserts are held back until something needs their table. Most then go to the thread along
with the commit, and the loop is free to answer the previous commit's callers meanwhile.
"""

import asyncio
import fcntl
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any
from urllib.parse import unquote

import aiosqlite
from pydantic_core import to_json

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

_Statement = tuple[str, Row]

_BUSY_SECONDS = 10
_LOOP_SECONDS = 0.02  # for which a query may hold up the event loop
_STEPS_BETWEEN_LOOKS = 20_000  # at the clock, by SQLite's virtual machine
_ROWS_PER_TURN = 500
_ROWS_PER_INSERT = 2000
_MOST_HELD_CHARS = 2_000_000
# A rare checkpoint copies less in all, and few requests wait for one.
_PAGES_PER_CHECKPOINT = 25_000
_STATEMENT_FAULTS = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG)

logging.getLogger("aiosqlite").setLevel(logging.WARNING)  # or it logs each statement's values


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


def _statement(sql: str, values: Row) -> _Statement:
    """A list goes as one JSON value, so that one prepared statement serves every length."""
    return sql.replace("IN ?", "IN (SELECT value FROM json_each(?))"), [
        to_json(value).decode() if isinstance(value, list | tuple) else value for value in values
    ]


class _Link(sqlite3.Connection):
    """A connection that takes many statements in one call, and stops at the first that fails.

    Each call of aiosqlite's comes back through the event loop, where it would wait its turn.
    """

    ahead: Sequence[_Statement] = ()  # to run before the next statement

    def execute(self, sql: str, values: Any = (), /) -> sqlite3.Cursor:
        ahead, self.ahead = self.ahead, ()
        for statement in ahead:
            super().execute(*statement)
        return super().execute(sql, values)


class SqliteConnection(Connection):
    """A connection to a SQLite file."""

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

    def __init__(self, link: _Link, thread: aiosqlite.Connection, path: Path) -> None:
        self._link, self._thread = link, thread
        self._lock_path = path.with_name(path.name + ".lock")
        self._held: dict[str, list[_Statement]] = {}  # inserts, by table

    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]:
        await self._catch_up(sql)
        sql, values = _statement(sql, values)
        deadline = time.monotonic() + _LOOP_SECONDS
        self._link.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_LOOKS)
        try:
            return self._link.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            if _code_of(error) != sqlite3.SQLITE_INTERRUPT:
                raise _translation(error) from error
        finally:
            self._link.set_progress_handler(None, 0)
        return await self._run([(sql, values)])

    async def execute(self, sql: str, values: Row = ()) -> None:
        await self._run([*self._release(self._held), _statement(sql, values)])

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        for place, piece in enumerate(slices(rows, _ROWS_PER_TURN)):
            await (asyncio.sleep(0) if place else self._catch_up(sql))
            with _translated():
                self._link.executemany(sql, piece)

    async def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: Sequence[Row],
        key: Sequence[str],
        replace: Sequence[str],
    ) -> None:
        fields = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(len(columns)))
        sql = (  # the offset makes SQLite work out each `value` once, not once for each field
            f"INSERT INTO {table} ({', '.join(columns)})"
            f" SELECT {fields} FROM (SELECT value FROM json_each(?) LIMIT -1 OFFSET 0)"
            f" WHERE true {on_conflict(key, replace)}"
        )
        for piece in slices(map(tuple, rows), _ROWS_PER_INSERT):
            if len(packed := to_json(piece)) > _MOST_HELD_CHARS:  # SQLite would copy it many times
                await super().insert(table, columns, piece, key, replace)
                continue
            self._held.setdefault(table, []).append((sql, [packed.decode()]))
            chars = sum(len(text) for held in self._held.values() for _, (text,) in held)
            if chars > _MOST_HELD_CHARS or not self._link.in_transaction:
                await self._run(self._release(self._held))

    async def _catch_up(self, sql: str) -> None:
        """A statement can see only the tables that it names: there are no views or triggers."""
        await self._run(self._release(table for table in self._held if table in sql))

    def _release(self, tables: Iterable[str]) -> list[_Statement]:
        return [statement for table in list(tables) for statement in self._held.pop(table)]

    async def _run(self, statements: list[_Statement]) -> list[Row]:
        """Run them in the thread, and return the rows of the last."""
        if not statements:
            return []
        *self._link.ahead, last = statements
        with _translated():
            return list(await self._thread.execute_fetchall(*last))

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
            try:
                await self._begin()
                yield
                await self.execute("COMMIT")
            finally:
                self._held.clear()
                if self._link.in_transaction:
                    with _translated():
                        await self._thread.rollback()

    async def _begin(self) -> None:
        """Begin a write. It waits only for a writer that skips `write_lock`, such as a shell."""
        self._link.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.Error):
            self._link.execute("BEGIN IMMEDIATE")
        self._link.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
        if not self._link.in_transaction:
            await self.execute("BEGIN IMMEDIATE")

    async def begin_snapshot(self) -> None:
        await self.execute("BEGIN")

    def migration_step(self) -> AbstractAsyncContextManager[None]:
        return self.transaction()

    async def has_table(self, name: str) -> bool:
        return bool(await self.fetch("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))

    async def now(self) -> int:
        return time.time_ns() // 1_000_000  # every process on the file shares this host's clock

    async def close(self) -> None:
        with _translated():
            await self._thread.close()


class SqliteDriver(Driver):
    """Opens the SQLite file at a URL."""

    name = "sqlite"
    has_one_writer = True

    def __init__(self, path: Path) -> None:
        self._path = path
        self.location = str(path)

    async def connect(self) -> Connection:
        with _translated():
            self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = await self._open("rwc")
        try:
            async with connection.write_lock():
                await connection.execute("PRAGMA journal_mode = WAL")
            await connection.execute("PRAGMA synchronous = FULL")
            await connection.execute("PRAGMA cache_size = -20480")
            # Or an insert of many rows copies each page that it changes to a temporary file.
            await connection.execute("PRAGMA temp_store = MEMORY")
            await connection.execute(f"PRAGMA wal_autocheckpoint = {_PAGES_PER_CHECKPOINT}")
        except BaseException:  # an open connection's thread would keep the process alive
            await connection.close()
            raise
        return connection

    async def inspect(self) -> Connection | None:
        # Not `ro`: a read-only connection leaves behind the WAL files that it makes.
        return await self._open("rw") if self._path.exists() else None

    async def _open(self, mode: str) -> SqliteConnection:
        uri = f"{self._path.as_uri()}?mode={mode}"
        with _translated():
            link = _Link(
                uri, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
        thread = await aiosqlite.Connection(lambda: link, iter_chunk_size=_ROWS_PER_TURN)
        return SqliteConnection(link, thread, self._path)


def from_url(url: str) -> Driver:
    path = unquote(url.partition("://")[2])
    if not path.startswith("/") or not path.strip("/") or path.endswith(":memory:") or "\0" in path:
        raise SetupError(
            "a SQLite URL names a file by its absolute path: sqlite:///dir/file.sqlite"
        )
    file = Path("/" + path.lstrip("/")).resolve()
    if "?" in url and not file.exists():  # release 1.0 took options for a part of the name
        raise SetupError("a SQLite URL takes no options; write a ? in the file's path as %3F")
    return SqliteDriver(file)
