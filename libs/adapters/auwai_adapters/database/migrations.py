"""Checks what a database has applied, and applies the rest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from auwai_adapters.database.connection import (
    Connection,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
)
from auwai_adapters.database.schema import MIGRATIONS, Migration
from auwai_protocol.errors import SetupError, StoreUnreachable

_HISTORY = """CREATE TABLE schema_migrations (
    version {int} NOT NULL PRIMARY KEY, name {id} NOT NULL,
    applied_at {int} NOT NULL, checksum {hash} NOT NULL
) {table}"""


class SchemaState(NamedTuple):
    """A database's schema version, with the migrations that it lacks or was just given."""

    current: int
    pending: list[int]
    applied: list[int]  # by this call


async def check(driver: Driver) -> SchemaState:
    """Report the schema's state, writing nothing."""
    with _naming(driver):
        pending: Sequence[Migration] = MIGRATIONS
        if connection := await driver.inspect():
            try:
                pending = await _pending(connection, MIGRATIONS)
            finally:
                await connection.close()
    return SchemaState(len(MIGRATIONS) - len(pending), [each.version for each in pending], [])


async def migrate(driver: Driver, migrations: Sequence[Migration] = MIGRATIONS) -> SchemaState:
    """Apply what is pending. Of several processes that start at once, one applies each step."""
    applied: list[int] = []
    with _naming(driver):
        connection = await driver.connect()
        try:
            while True:
                async with connection.migration_step():
                    pending = await _pending(connection, migrations)
                    if not pending:
                        return SchemaState(len(migrations), [], applied)
                    await _apply(connection, pending[0])
                applied.append(pending[0].version)
        finally:
            await connection.close()


async def bring_forward(connection: Connection, version: int) -> None:
    """Give rows imported from that schema version the Python steps of each later migration."""
    for migration in MIGRATIONS[version:]:
        for step in migration.steps:
            if not isinstance(step, str):
                await step(connection)


async def stored_version(connection: Connection) -> int:
    """What the probes ask for, so a database that takes no writes fails it."""
    await connection.ping()
    ((version,),) = await connection.fetch("SELECT MAX(version) FROM schema_migrations")
    return int(version)


@contextmanager
def _naming(driver: Driver) -> Iterator[None]:
    try:
        yield
    except (DatabaseError, SetupError) as error:
        kind = StoreUnreachable if isinstance(error, DatabaseUnavailable) else SetupError
        raise kind(f"cannot use the database {driver.location}: {error}") from error


async def _pending(connection: Connection, known: Sequence[Migration]) -> Sequence[Migration]:
    if not await connection.has_table("schema_migrations"):
        return known
    rows = await connection.fetch("SELECT version, checksum FROM schema_migrations")
    checksums = {row[0]: row[1] for row in rows}
    current = max(checksums, default=0)
    if current > len(known):
        raise SetupError(
            f"its schema is version {current}, newer than the {len(known)} that this auwai knows; "
            "upgrade auwai"
        )
    for migration in known[:current]:
        if checksums.get(migration.version) != migration.checksum:
            raise SetupError(
                f"the checksum of migration {migration.version} ({migration.name}) is not the one "
                "that this auwai expects, so something else made or changed the schema"
            )
    return known[current:]


async def _apply(connection: Connection, migration: Migration) -> None:
    history = () if await connection.has_table("schema_migrations") else (_HISTORY,)
    for step in (*history, *migration.steps):
        if isinstance(step, str):
            await connection.change_schema(step.format_map(connection.types))
        else:
            await step(connection)
    await connection.execute(
        "INSERT INTO schema_migrations (version, name, applied_at, checksum) VALUES (?, ?, ?, ?)",
        [migration.version, migration.name, await connection.now(), migration.checksum],
    )
