"""PostgreSQL, through asyncpg."""

import itertools
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from types import MappingProxyType
from urllib.parse import urlencode

import asyncpg

from auwai_adapters.causes import cause_of
from auwai_adapters.database.connection import (
    Connection,
    DatabaseConflict,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
    Row,
)
from auwai_adapters.database.networked import (
    CONNECT_SECONDS,
    LOCK_SECONDS,
    SILENCE_SECONDS,
    NetworkedConnection,
)
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl

_MIGRATION_LOCK = int.from_bytes(b"auwai")

_SESSION = f"""
    SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '{LOCK_SECONDS}s';
    SET idle_in_transaction_session_timeout = '{SILENCE_SECONDS}s';
    -- Every query is written to follow an index, and its joins are in the order to take.
    -- A bulk load outruns the statistics, so the planner is not left to guess otherwise.
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET enable_sort = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET enable_material = off;
    SET join_collapse_limit = 1;
    SET jit = off;
"""

# By SQLSTATE: a serialization failure, a deadlock and a lock timeout.
_CONFLICTS = ("40001", "40P01", "55P03")
# By class: bad data, a broken constraint, bad SQL, a passed limit. The rest are the server's state.
_STATEMENT_FAULTS = ("22", "23", "42", "54")

_PLACEHOLDER = re.compile(r"(NOT IN |IN )?\?")
_NUMBERED = {None: "${}", "IN ": "= ANY(${})", "NOT IN ": "<> ALL(${})"}


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return _PLACEHOLDER.sub(lambda found: _NUMBERED[found[1]].format(next(numbers)), sql)


class PostgresConnection(NetworkedConnection):
    """A connection in PostgreSQL's dialect."""

    types = MappingProxyType(
        {
            **dict.fromkeys(("id", "repo", "hash"), 'TEXT COLLATE "C"'),
            "text": "TEXT",
            "int": "BIGINT",
            "serial": "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            "table": "",
            "narrow_table": "",
        }
    )
    driver_errors = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

    def __init__(self, link: asyncpg.Connection) -> None:
        self._link = link

    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]:
        async with self.calling():
            rows: Sequence[Row] = await self._link.fetch(_numbered(sql), *values)
        return rows

    async def execute(self, sql: str, values: Row = ()) -> None:
        async with self.calling():
            await self._link.execute(_numbered(sql), *values)

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            async with self.calling():
                await self._link.executemany(_numbered(sql), rows)

    async def begin_snapshot(self) -> None:
        await self.execute("SET idle_in_transaction_session_timeout = 0")
        await self.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @asynccontextmanager
    async def migration_step(self) -> AsyncIterator[None]:
        self.allow_long_statements()
        async with self.transaction():
            await self.execute("SET LOCAL lock_timeout = 0")
            await self.execute("SELECT pg_advisory_xact_lock(?)", [_MIGRATION_LOCK])
            yield

    async def change_schema(self, sql: str) -> None:
        await self.execute(sql)
        # The planner takes a repository that its statistics lack for an empty one, and then any
        # index that starts with it looks as good as the right one.
        if created := re.match(r"(?s)CREATE TABLE (\w+).* repo_id ", sql):
            await self.execute(f"ALTER TABLE {created[1]} ALTER repo_id SET STATISTICS 0")

    async def has_table(self, name: str) -> bool:
        sql = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"
        return bool(await self.fetch(sql, [name]))

    async def now(self) -> int:
        rows = await self.fetch("SELECT (EXTRACT(EPOCH FROM clock_timestamp()) * 1000)::BIGINT")
        return int(rows[0][0])

    def translate(self, error: Exception) -> DatabaseError:
        state = getattr(error, "sqlstate", None) or ""
        if state in _CONFLICTS:
            return DatabaseConflict(cause_of(error))
        kind = DatabaseError if state.startswith(_STATEMENT_FAULTS) else DatabaseUnavailable
        return kind(cause_of(error))

    async def end_session(self) -> None:
        await self._link.close()

    def abort(self) -> None:
        self._link.terminate()


class PostgresDriver(Driver):
    """Connects to the PostgreSQL database at a URL."""

    name = "postgresql"

    def __init__(self, url: str) -> None:
        parsed = ServerUrl(url, "database")
        self.location = parsed.masked
        # asyncpg reads the rest, as libpq would, and passes what it does not know to the server.
        options = {"application_name": "auwai"} | parsed.options
        seconds = options.pop("connect_timeout", str(CONNECT_SECONDS))
        if not seconds.isdecimal():
            raise parsed.fault("has a connect_timeout that is not a whole number of seconds")
        self._connect_seconds = int(seconds) or None
        if options.pop("channel_binding", None) == "require":
            raise parsed.fault("asks for channel_binding; use sslmode=verify-full in its place")
        self._tls = None
        if options.keys() & TLS_OPTIONS:
            mode = options["sslmode"] = parsed.tls_mode("prefer")
            if mode.startswith("verify"):  # so that the system's authorities are the default
                self._tls = parsed.tls_context(mode)
        self._dsn = f"postgresql://{url.partition('://')[2].partition('?')[0]}?{urlencode(options)}"

    async def connect(self) -> Connection:
        try:
            link = await asyncpg.connect(self._dsn, ssl=self._tls, timeout=self._connect_seconds)
        except (*PostgresConnection.driver_errors, OSError, ValueError) as error:
            raise DatabaseUnavailable(cause_of(error)) from error
        connection = PostgresConnection(link)
        if (encoding := link.get_settings().server_encoding) != "UTF8":
            connection.abort()
            raise DatabaseUnavailable(f"its encoding is {encoding}; create it with ENCODING UTF8")
        await connection.execute(_SESSION)
        return connection


def from_url(url: str) -> Driver:
    return PostgresDriver(url)
