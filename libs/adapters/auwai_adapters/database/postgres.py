"""PostgreSQL, through asyncpg, directly or behind a pooler."""

import itertools
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import lru_cache
from types import MappingProxyType

import asyncpg

from auwai_adapters.causes import cause_of
from auwai_adapters.database.connection import (
    DatabaseConflict,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
    Row,
)
from auwai_adapters.database.networked import (
    LOCK_SECONDS,
    SILENCE_SECONDS,
    NetworkedConnection,
    NetworkedDriver,
)
from auwai_adapters.database.postgres_url import PostgresUrl

_MIGRATION_LOCK = int.from_bytes(b"auwai")

_SETTINGS = {
    "default_transaction_isolation": "read committed",
    "lock_timeout": f"{LOCK_SECONDS}s",
    "idle_in_transaction_session_timeout": f"{SILENCE_SECONDS}s",
    # Every query is written to follow an index, and its joins are in the order to take.
    # A bulk load outruns the statistics, so the planner is not left to guess otherwise.
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_sort": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_material": "off",
    "join_collapse_limit": "1",
    # Not `jit`: asyncpg turns that off as it looks up a type, and would leave it so in a pool.
    "jit_above_cost": "-1",
}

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


def _setting_all(settings: Mapping[str, str], *, is_local: bool) -> str:
    calls = (f"set_config({_literal(n)}, {_literal(v)}, {is_local})" for n, v in settings.items())
    return f"SELECT {', '.join(calls)}"


def _literal(text: str) -> str:
    return "E'{}'".format(re.sub(r"['\\]", r"\g<0>\g<0>", text))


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

    def __init__(self, link: asyncpg.Connection, settings: Mapping[str, str]) -> None:
        self._link, self._settings = link, settings

    async def prepare_session(self) -> None:
        if (encoding := self._link.get_settings().server_encoding) != "UTF8":
            raise DatabaseUnavailable(f"its encoding is {encoding}; create it with ENCODING UTF8")
        await self._apply_settings()

    async def is_pooled(self) -> bool:
        """A pooler makes up the process id in its greeting. Asking leaves no prepared statement."""
        asked = f"SELECT WHERE pg_backend_pid() = {self._link.get_server_pid()}"
        async with self.calling():
            return bool(await self._link.execute(asked) == "SELECT 0")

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

    async def is_read_only(self) -> bool:
        return bool((await self.fetch("SHOW transaction_read_only"))[0][0] == "on")

    async def control(self, sql: str) -> None:
        async with self.calling():
            await self._link.execute(sql)

    async def begin(self, mode: str = "READ COMMITTED") -> None:
        await self.control(f"BEGIN ISOLATION LEVEL {mode}")

    async def begin_snapshot(self) -> None:
        await self.begin("REPEATABLE READ READ ONLY")
        await self.execute("SET LOCAL idle_in_transaction_session_timeout = 0")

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

    async def _apply_settings(self) -> None:
        await self.control(_setting_all(self._settings, is_local=False))


class PooledConnection(PostgresConnection):
    """Behind a pooler each transaction may get another session, which other clients use too.

    So every statement is in a transaction, and that makes the settings for itself alone.
    """

    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]:
        async with self._in_transaction():
            return await super().fetch(sql, values)

    async def execute(self, sql: str, values: Row = ()) -> None:
        async with self._in_transaction():
            await super().execute(sql, values)

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        async with self._in_transaction():
            await super().execute_many(sql, rows)

    async def begin(self, mode: str = "READ COMMITTED") -> None:
        await super().begin(f"{mode}; {self._local_settings}")

    async def _apply_settings(self) -> None:
        self._local_settings = _setting_all(self._settings, is_local=True)

    def _in_transaction(self) -> AbstractAsyncContextManager[None]:
        is_in_one = not self._link.is_closed() and self._link.is_in_transaction()
        return nullcontext() if is_in_one else self.transaction()


class PostgresDriver(NetworkedDriver):
    """Connects to the PostgreSQL database at a URL."""

    name = "postgresql"

    def __init__(self, url: PostgresUrl) -> None:
        super().__init__(url)
        self._url, self._settings = url, url.settings | _SETTINGS

    async def connect_to(self, host: str) -> NetworkedConnection:
        if not self._url.is_pooled:
            direct = PostgresConnection(await self._log_in(host), self._settings)
            try:
                if self._url.is_pooled is False or not await direct.is_pooled():
                    return direct
            except BaseException:
                direct.abort()
                raise
            await direct.close()
        return PooledConnection(await self._log_in(host, statement_cache_size=0), self._settings)

    async def _log_in(self, host: str, **options: int) -> asyncpg.Connection:
        url = self._url
        try:
            return await asyncpg.connect(
                url.dsn(host), ssl=url.tls, timeout=url.connect_seconds, **options
            )
        except (*PostgresConnection.driver_errors, OSError, ValueError) as error:
            raise DatabaseUnavailable(cause_of(error)) from error


def from_url(url: str) -> Driver:
    return PostgresDriver(PostgresUrl(url))
