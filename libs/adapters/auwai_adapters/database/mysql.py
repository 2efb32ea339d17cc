"""MySQL and MariaDB, through aiomysql. The server's greeting, not the URL, tells them apart."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from types import MappingProxyType

import aiomysql
from pymysql.constants import CLIENT, ER

from auwai_adapters.causes import cause_of
from auwai_adapters.database.connection import (
    DatabaseConflict,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
    Row,
)
from auwai_adapters.database.networked import (
    CONNECT_SECONDS,
    LOCK_SECONDS,
    READ_ONLY,
    SILENCE_SECONDS,
    NetworkedConnection,
    NetworkedDriver,
)
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl

# A known sql_mode, because values are escaped here and NO_BACKSLASH_ESCAPES would change the rules.
_SESSION = f"""
    SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00',
        innodb_lock_wait_timeout = {LOCK_SECONDS}, wait_timeout = {SILENCE_SECONDS};
    SELECT @@max_allowed_packet
"""
_READ_ONLY_FLAGS = "SELECT @@read_only, @@innodb_read_only"  # Aurora's readers set only the second
_MIGRATION_LOCK = "CONCAT('auwai.', LEFT(DATABASE(), 58))"  # its name is shared by the whole server
_TABLE = "FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?"
_BATCH_CHARS = 250_000

_CONFLICTS = (ER.LOCK_DEADLOCK, ER.LOCK_WAIT_TIMEOUT)
_ALREADY_DONE = (ER.DUP_FIELDNAME, ER.DUP_KEYNAME)
_STATEMENT_FAULTS = (ER.TABLE_EXISTS_ERROR, ER.BAD_FIELD_ERROR, *_ALREADY_DONE)


def _table_options(collation: str) -> dict[str, str]:
    options = f"ENGINE=InnoDB CHARSET=utf8mb4 COLLATE={collation} COMMENT='auwai'"
    return {"table": options, "narrow_table": options}


class MysqlConnection(NetworkedConnection):
    """A connection in MySQL's dialect."""

    types = MappingProxyType(
        {
            "id": "VARCHAR(128)",
            "repo": "VARCHAR(255)",
            "hash": "VARCHAR(32)",
            "text": "LONGTEXT",
            "int": "BIGINT",
            "serial": "BIGINT AUTO_INCREMENT PRIMARY KEY",
            **_table_options("utf8mb4_0900_bin"),  # the others ignore case, accents or end spaces
        }
    )
    ordered_join = "STRAIGHT_JOIN"
    driver_errors = (aiomysql.Error,)
    _upsert, _new_value = " AS new ON DUPLICATE KEY UPDATE ", "new.{}"

    def __init__(self, link: aiomysql.Connection) -> None:
        self._link = link
        self._packet_bytes = len(_SESSION) * 2

    async def prepare_session(self) -> None:
        ((self._packet_bytes,),) = await self.fetch(_SESSION)

    async def fetch(self, sql: str, values: Row = ()) -> Sequence[Row]:
        return await self._send(self._filled(sql, values))

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        for statements in _batches((self._filled(sql, row) for row in rows), ";"):
            await self._send(statements)

    async def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: Sequence[Row],
        key: Sequence[str],
        replace: Sequence[str],
    ) -> None:
        changes = [f"{column} = {self._new_value.format(column)}" for column in replace]
        conflict = self._upsert + ", ".join(changes or [f"{key[0]} = {table}.{key[0]}"])
        for values in _batches((self._link.escape(tuple(row)) for row in rows), ","):
            await self._send(
                f"INSERT INTO {table} ({', '.join(columns)}) VALUES {values}{conflict}"
            )

    def using(self, index: str) -> str:
        return f"FORCE INDEX ({index})"

    def after(self, columns: Sequence[str], values: Row) -> tuple[str, Row]:
        """MySQL does not follow an index for a comparison of rows."""
        major, *minor = columns
        if not minor:
            return f"{major} > ?", values
        tie, tie_values = self.after(minor, values[1:])
        return f"({major} > ? OR {major} = ? AND {tie})", [values[0], values[0], *tie_values]

    async def is_read_only(self) -> bool:
        return _any_is_set(await self.fetch(_READ_ONLY_FLAGS))

    async def begin(self) -> None:
        """A demoted server would still take the writes of a user with an administrator's rights."""
        if _any_is_set(await self.fetch(f"BEGIN; {_READ_ONLY_FLAGS}")):
            raise DatabaseUnavailable(READ_ONLY)

    async def begin_snapshot(self) -> None:
        await self.execute(
            "SET SESSION wait_timeout = 86400; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;"
            " START TRANSACTION READ ONLY"
        )

    @asynccontextmanager
    async def migration_step(self) -> AsyncIterator[None]:
        self.allow_long_statements()
        # Each schema change commits. With this, the statements after it are in a transaction again.
        await self.execute("SET autocommit = 0")
        while (await self.fetch(f"SELECT GET_LOCK({_MIGRATION_LOCK}, 60)"))[0][0] != 1:
            pass
        async with self.transaction():
            yield
        await self.execute(f"DO RELEASE_LOCK({_MIGRATION_LOCK})")  # or else by disconnecting

    async def change_schema(self, sql: str) -> None:
        """Pass over a change that an interrupted migration has made already."""
        if created := re.match(r"CREATE TABLE (\w+)", sql):
            comment = await self.fetch(f"SELECT table_comment {_TABLE}", [created[1]])
            if comment and comment[0][0] == "auwai":
                return
        try:
            await self.execute(sql)
        except DatabaseError as error:
            done = (ER.BAD_FIELD_ERROR,) if " RENAME COLUMN " in sql else _ALREADY_DONE
            if (
                not isinstance(cause := error.__cause__, aiomysql.Error)
                or cause.args[0] not in done
            ):
                raise

    async def has_table(self, name: str) -> bool:
        return bool(await self.fetch(f"SELECT 1 {_TABLE}", [name]))

    async def now(self) -> int:
        return int((await self.fetch("SELECT UNIX_TIMESTAMP(NOW(3)) * 1000"))[0][0])

    def translate(self, error: Exception) -> DatabaseError:
        code, message = error.args[0], str(error.args[-1])
        if code in _CONFLICTS:
            return DatabaseConflict(message)
        faults = (aiomysql.DataError, aiomysql.IntegrityError, aiomysql.ProgrammingError)
        is_fault = isinstance(error, faults) or code in _STATEMENT_FAULTS
        return (DatabaseError if is_fault else DatabaseUnavailable)(message)

    async def end_session(self) -> None:
        await self._link.ensure_closed()

    def abort(self) -> None:
        self._link.close()

    def _filled(self, sql: str, values: Row) -> str:
        # An empty list becomes (NULL), as `IN ()` is an error here.
        literals = ("(NULL)" if value in ((), []) else self._link.escape(value) for value in values)
        return sql.replace("%", "%%").replace("?", "%s") % tuple(literals)

    async def _send(self, statements: str) -> Sequence[Row]:
        """The rows of the last statement."""
        packet = statements.encode()
        if len(packet) >= self._packet_bytes:  # the server would hang up on everyone's batch
            raise DatabaseError("a statement is longer than the server's max_allowed_packet")
        async with self.calling():
            cursor = await self._link.cursor()
            await cursor.execute(packet)
            while await cursor.nextset():
                pass
            rows: Sequence[Row] = await cursor.fetchall()
        return rows


class MariadbConnection(MysqlConnection):
    """A connection to MariaDB, where its dialect differs from MySQL's."""

    types = MappingProxyType(MysqlConnection.types | _table_options("utf8mb4_nopad_bin"))
    _upsert, _new_value = " ON DUPLICATE KEY UPDATE ", "VALUES({})"


def _any_is_set(flags: Sequence[Row]) -> bool:
    return any(flag not in (0, "OFF") for flag in flags[0])  # MariaDB 12 has words for them


def _batches(pieces: Iterable[str], separator: str) -> Iterator[str]:
    batch, size = list[str](), 0
    for piece in pieces:
        if batch and size + len(piece) > _BATCH_CHARS:
            yield separator.join(batch)
            batch, size = [], 0
        batch.append(piece)
        size += len(piece)
    if batch:
        yield separator.join(batch)


class _Link(aiomysql.Connection):  # type: ignore[misc]
    needs_tls = False

    def close(self) -> None:
        """aiomysql would leave the socket open until the server has answered TLS's farewell."""
        if self._writer:
            self._writer.transport.abort()
        super().close()

    async def _request_authentication(self) -> None:
        """aiomysql would log in without TLS where none is offered, whatever was asked for."""
        if not self.server_capabilities & CLIENT.SSL:
            if self.needs_tls:
                raise aiomysql.OperationalError("the server does not offer TLS")
            self.client_flag &= ~CLIENT.SSL
        await super()._request_authentication()


class MysqlDriver(NetworkedDriver):
    """Connects to the MySQL or MariaDB database at a URL."""

    def __init__(self, url: ServerUrl) -> None:
        url.expect(("mysql", "mariadb"), (*TLS_OPTIONS, "charset"))  # always utf8mb4
        if not url.path:
            raise url.fault(f"must end with a database's name: {url.scheme}://user@host/name")
        super().__init__(url)
        self.name, self._url = url.scheme, url
        self._addresses = dict(zip(self._hosts, url.all_addresses(default_port=3306), strict=True))
        self._tls = url.tls_context(default_mode="prefer")

    async def connect_to(self, host: str) -> NetworkedConnection:
        link = _Link(
            host=self._addresses[host][0],
            port=self._addresses[host][1],
            user=self._url.user,
            password=self._url.password.encode().decode("latin1"),  # aiomysql encodes it so
            db=self._url.path,
            charset="utf8mb4",
            autocommit=True,
            ssl=self._tls,
        )
        link.needs_tls = self._url.tls_mode("prefer") not in ("disable", "prefer")
        try:
            await asyncio.wait_for(link._connect(), CONNECT_SECONDS)
        except (aiomysql.Error, OSError) as error:
            link.close()
            is_refusal = error.args and not error.__cause__
            raise DatabaseUnavailable(error.args[-1] if is_refusal else cause_of(error)) from error
        is_mariadb = "MariaDB" in link.server_version
        return MariadbConnection(link) if is_mariadb else MysqlConnection(link)


def from_url(url: str) -> Driver:
    return MysqlDriver(ServerUrl(url, "database"))
