"""The real servers that tests use, and the cleaning of what the tests leave on them."""

import asyncio
import os
import re
import subprocess
import sys
import uuid
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest

from auwai_adapters.database import driver_for, migrations, open_database
from auwai_adapters.database.schema import MIGRATIONS
from auwai_adapters.queues import QueueAddress, open_queue
from tests.support.brokers import BROKERS

ROOT = Path(__file__).parents[2]
DATABASES = {
    "sqlite": None,
    "postgresql": "POSTGRES_URL",
    "mysql": "MYSQL_URL",
    "mariadb": "MARIADB_URL",
}
QUEUES = {
    "db": None,
    "redis": "REDIS_URL",
    "rabbitmq": "RABBITMQ_URL",
    "kafka": "KAFKA_BOOTSTRAP_SERVERS",
}
# Set by `make backends` alone. A test that needs it may use the certificates and stop the servers.
OWN_SERVERS = "BACKENDS_CA_FILE"

_STARTED = ROOT / ".backends/env"
VARIABLES = dict(re.findall(r"(\w+)=(.*)", _STARTED.read_text() if _STARTED.exists() else ""))
VARIABLES |= {name: value for name, value in os.environ.items() if value}

_CLAIM = "auwai_test_run"  # a table that says that the others are a test's, and may be dropped
_TABLES = [
    "schema_migrations",
    *re.findall(r"CREATE TABLE (\w+)", str([each.steps for each in MIGRATIONS])),
]


def needs(*names):
    variables = [(DATABASES | QUEUES).get(name, name) for name in names]
    return [pytest.mark.needs(variable) for variable in variables if variable]


def each(names, *also_needed):
    """Parameters that are skipped where their servers are missing. A pair is `database+queue`."""
    return [pytest.param(name, marks=needs(*name.split("+"), *also_needed)) for name in names]


def url_of(name):
    return VARIABLES[(DATABASES | QUEUES)[name]]


def on_database(url, work):
    async def connected():
        connection = await driver_for(url).connect()
        try:
            return await work(connection)
        finally:
            await connection.close()

    return asyncio.run(connected())


def sql(url, statement, *values):
    return [tuple(row) for row in on_database(url, lambda db: db.fetch(statement, values))]


async def _drop_tables(db):
    if await db.has_table(_CLAIM):
        for table in (*_TABLES, "scratch", _CLAIM):
            if await db.has_table(table):
                await db.execute(f"DROP TABLE {table}")
    in_use = [table for table in _TABLES if await db.has_table(table)]
    assert not in_use, "the database has tables that no test made; give the tests an empty one"


@contextmanager
def empty_database(name, folder):
    """Its URL."""
    if name == "sqlite":
        yield f"sqlite://{folder}/knowledge.sqlite"
        return
    url = url_of(name)
    on_database(url, _drop_tables)
    sql(url, f"CREATE TABLE {_CLAIM} (n INT PRIMARY KEY)")
    try:
        yield url
    finally:
        on_database(url, _drop_tables)


@contextmanager
def fresh_pair(pair, folder):
    """The service's variables for `database+queue`, both empty."""
    database, queue = pair.split("+")
    name = f"auwai-test-{uuid.uuid4().hex[:8]}"
    with empty_database(database, folder) as url:
        variables = {"AUWAI_DATABASE": url, "AUWAI_QUEUE": queue, "AUWAI_QUEUE_NAME": name}
        if queue == "db":
            yield variables
            return
        variables["AUWAI_QUEUE_URL"] = url_of(queue)
        try:
            yield variables
        finally:
            broker_of(variables).clean_up()


@asynccontextmanager
async def opened_queue(variables):
    driver = driver_for(variables["AUWAI_DATABASE"])
    await migrations.migrate(driver)
    address = QueueAddress(*(variables.get(f"AUWAI_QUEUE{part}") for part in ("", "_URL", "_NAME")))
    async with open_database(driver) as database, open_queue(address, database) as queue:
        yield queue


def broker_of(variables):
    kind = BROKERS[variables["AUWAI_QUEUE"]]
    return kind(variables["AUWAI_QUEUE_URL"], variables["AUWAI_QUEUE_NAME"])


@contextmanager
def stopped(name):
    """Stop one of the servers of `make backends` for the length of the block."""
    command = [sys.executable, "-m", "deploy.backends"]
    server = "postgres" if name == "postgresql" else name
    subprocess.run([*command, "stop", server], cwd=ROOT, check=True)
    try:
        yield
    finally:
        subprocess.run([*command, "up", server], cwd=ROOT, check=True)
