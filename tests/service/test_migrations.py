import asyncio
import sqlite3
from contextlib import closing

import pytest

from auwai_adapters.database import driver_for, migrations
from auwai_adapters.database.schema import MIGRATIONS
from tests.support.deployment import Api, deployment_at


@pytest.fixture
def file(tmp_path):
    return tmp_path / "service/knowledge.sqlite"


@pytest.fixture
def serve(checkout, file):
    return lambda *flags, run=checkout.json: run("serve", "--database", f"sqlite://{file}", *flags)


def sql(file, statement, *values):
    with closing(sqlite3.connect(file)) as link, link:
        return link.execute(statement, values).fetchall()


def test_check_writes_nothing_and_migrate_applies_each_step_once(serve, file):
    assert serve("--check") == {"current": 0, "pending": [1, 2, 3], "applied": []}
    assert not file.parent.exists()
    assert serve("--migrate")["applied"] == [1, 2, 3]
    assert serve("--migrate")["applied"] == []
    files = sorted(file.parent.iterdir())
    assert serve("--check") == {"current": 3, "pending": [], "applied": []}
    assert sorted(file.parent.iterdir()) == files
    names = sql(file, "SELECT name FROM schema_migrations ORDER BY version")
    assert names == [("initial",), ("claims",), ("fact_identity",)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            "INSERT INTO schema_migrations VALUES (4, 'later', 0, 'x')",
            "version 4, newer than the 3",
        ),
        (
            "UPDATE schema_migrations SET checksum = 'x' WHERE version = 2",
            "checksum of migration 2",
        ),
    ],
)
def test_a_newer_or_altered_database_is_refused(serve, checkout, file, change, message):
    serve("--migrate")
    sql(file, change)
    for flag in ("--check", "--migrate", "--allow-anonymous"):
        assert message in serve(flag, run=checkout.error)


def test_version_2_upgrades_whole_with_its_duplicate_facts_folded(file):
    asyncio.run(migrations.migrate(driver_for(f"sqlite://{file}"), MIGRATIONS[:2]))
    sql(file, "INSERT INTO repos VALUES ('r', 'h', 3)")
    for serial, text in enumerate(["same", "same", "other"], start=1):
        row = "'r', ?, 'c1', 'extractor', '', 'function', ?, 'a.py', 1, 2, 1, 's', 'a', 'p', ?"
        sql(file, f"INSERT INTO facts VALUES ({row})", serial, text, serial * 1000)
    with deployment_at(file.parent) as service:
        same, other = Api(service.url, "r").rows("facts")
    assert (same["first_seen"][-7:], same["last_seen"][-7:]) == ("01.000Z", "02.000Z")
    assert (same["revision"], other["text"]) == (1, "other")
    assert same["fact_key"] != other["fact_key"]
