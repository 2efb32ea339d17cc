"""SQLite, through aiosqlite."""

import asyncio
import fcntl
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from pathlib import Path
from types import MappingProxyType
from urllib.parse import unquote

import aiosqlite

from auwai_adapters.database.connection import (
    Connection,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
    Row,
)
from auwai_protocol.errors import SetupError

_BUSY_SECONDS = 10
_STATEMENT_FAULTS = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        kind = DatabaseError if code in _STATEMENT_FAULTS else DatabaseUnavailable
        raise kind(str(error)) from error
    except OSError as error:
        raise DatabaseUnavailable(str(error)) from error


def _spread(sql: str, values: Row) -> tuple[str, Row]:
    """Give each item of a list a placeholder of its own."""
    marks, flat = list[str](), list[object]()
    for value in values:
        is_list = isinstance(value, list | tuple)
        marks.append(f"({', '.join('?' * len(value))})" if is_list else "?")
        flat += value if is_list else [value]
    return sql.replace("%", "%%").replace("?", "%s") % tuple(marks), flat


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

    def __init__(self, link: aiosqlite.Connection, path: Path) -> None:
        self._link = link
        self._lock_path = path.with_name(path.name + ".lock")

    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]:
        with _translated():
            return list(await self._link.execute_fetchall(*_spread(sql, values)))

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            with _translated():
                await self._link.executemany(sql, rows)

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
                    await self.execute("ROLLBACK")

    async def begin_snapshot(self) -> None:
        await self.execute("BEGIN")

    def migration_step(self) -> AbstractAsyncContextManager[None]:
        return self.transaction()

    async def has_table(self, name: str) -> bool:
        return bool(await self.fetch("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))

    async def now(self) -> int:
        return time.time_ns() // 1_000_000  # every process on the file shares this host's clock

    async def close(self) -> None:
        await self._link.close()


class SqliteDriver(Driver):
    name = "sqlite"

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
            await connection.execute("PRAGMA cache_size = -32768")
        except DatabaseError:
            await connection.close()
            raise
        return connection

    async def inspect(self) -> Connection | None:
        # Not `ro`: a read-only connection leaves behind the WAL files that it makes.
        return await self._open("rw") if self._path.exists() else None

    async def _open(self, mode: str) -> SqliteConnection:
        uri = f"{self._path.as_uri()}?mode={mode}"
        with _translated():
            link = await aiosqlite.connect(
                uri, uri=True, isolation_level=None, timeout=_BUSY_SECONDS
            )
        return SqliteConnection(link, self._path)


def from_url(url: str) -> Driver:
    path = unquote(url.partition("://")[2])
    if not path.startswith("/") or not path.strip("/") or path.endswith(":memory:"):
        raise SetupError(
            "a SQLite URL names a file by its absolute path: sqlite:///dir/file.sqlite"
        )
    return SqliteDriver(Path("/" + path.lstrip("/")).resolve())
