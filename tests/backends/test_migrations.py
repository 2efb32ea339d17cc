import asyncio
import json

import pytest

from auwai_adapters.database import driver_for, migrations
from auwai_adapters.database.schema import MIGRATIONS
from auwai_protocol.errors import SetupError
from tests.support import events
from tests.support.backends import DATABASES, each, on_database, sql
from tests.support.deployment import Api, deployment_at

everywhere = pytest.mark.parametrize("database", each(DATABASES))


@pytest.fixture
def serve(checkout, url):
    return lambda *flags, run=checkout.json: run("serve", "--database", url, *flags)


def migrate(url, known=MIGRATIONS):
    return asyncio.run(migrations.migrate(driver_for(url), known))


def has_table(url, name):
    return on_database(url, lambda db: db.has_table(name))


def store_facts_with_a_duplicate(url):
    sql(url, "INSERT INTO repos VALUES ('r', 'h', 3)")
    for serial, text in enumerate(["same", "same", "other"], start=1):
        row = "'r', ?, 'c1', 'extractor', '', 'function', ?, 'a.py', 1, 2, 1, 's', 'a', 'p', ?"
        sql(url, f"INSERT INTO facts VALUES ({row})", serial, text, serial * 1000)
        sql(url, "INSERT INTO fact_words VALUES ('r', ?, ?)", text, serial)


def test_check_makes_no_sqlite_file(checkout, tmp_path):
    file = tmp_path / "service/knowledge.sqlite"
    serve = ("serve", "--database", f"sqlite://{file}")
    checkout.run(*serve, "--check")
    assert not file.parent.exists()
    checkout.run(*serve, "--migrate")
    files = sorted(file.parent.iterdir())
    checkout.run(*serve, "--check")
    assert sorted(file.parent.iterdir()) == files


@everywhere
def test_check_writes_nothing_and_migrate_applies_each_step_once(serve, url):
    assert serve("--check") == {"current": 0, "pending": [1, 2, 3, 4], "applied": []}
    assert not has_table(url, "schema_migrations")
    assert serve("--migrate")["applied"] == [1, 2, 3, 4]
    assert serve("--migrate")["applied"] == []
    assert serve("--check") == {"current": 4, "pending": [], "applied": []}
    names = sql(url, "SELECT name FROM schema_migrations ORDER BY version")
    assert names == [("initial",), ("claims",), ("fact_identity",), ("notes",)]


@everywhere
def test_five_processes_that_start_at_once_migrate_once(checkout, url):
    started = [checkout.start("serve", "--database", url, "--migrate", "--json") for _ in range(5)]
    answers = [json.loads(process.communicate()[0]) for process in started]
    assert sorted(version for answer in answers for version in answer["applied"]) == [1, 2, 3, 4]


@everywhere
def test_a_newer_or_altered_database_is_refused(serve, checkout, url):
    migrate(url)
    sql(url, "UPDATE schema_migrations SET checksum = 'x' WHERE version = 2")
    assert "checksum of migration 2" in serve("--allow-anonymous", run=checkout.error)
    sql(url, "INSERT INTO schema_migrations VALUES (5, 'later', 0, 'x')")
    for flag in ("--check", "--migrate"):
        assert "version 5, newer than the 4" in serve(flag, run=checkout.error)


@everywhere
def test_another_programs_table_is_never_taken_for_ours(url):
    sql(url, "CREATE TABLE repos (repo_id INT PRIMARY KEY)")
    for _ in range(2):
        with pytest.raises(SetupError, match=r"repos.* already exists"):
            migrate(url)


@everywhere
@pytest.mark.parametrize("version", [1, 2])
def test_an_old_version_upgrades_whole_with_its_duplicate_facts_folded(url, version, tmp_path):
    migrate(url, MIGRATIONS[:version])
    store_facts_with_a_duplicate(url)
    claim = "'r', 'q0', 3, 'a', 'old', 'verified', '[]', '[]', 's', 'a', 'p', 0"
    if version == 2:
        sql(url, f"INSERT INTO claims VALUES ({claim})")
    with deployment_at(tmp_path, forked=True, AUWAI_DATABASE=url) as service:
        api = Api(service.url, "r")
        same, other = api.rows("facts")
        assert api.rows("facts", query="same") == [same]
        api.sync(events.claim("q1", "new"))
        assert [row["text"] for row in api.rows("claims")] == ["old", "new"][-version:]
    assert (same["first_seen"][-7:], same["last_seen"][-7:]) == ("01.000Z", "02.000Z")
    assert (same["revision"], other["text"]) == (1, "other")
    assert same["fact_key"] != other["fact_key"]


@everywhere
def test_a_step_that_fails_anywhere_is_rolled_back_or_can_be_run_again(url, database):
    for migration in MIGRATIONS:
        steps, earlier = migration.steps, MIGRATIONS[: migration.version - 1]
        for done in (len(steps) // 2, len(steps) - 1, len(steps)):
            broken = migration._replace(steps=(*steps[:done], "SELECT 1 FROM no_such_table"))
            with pytest.raises(SetupError, match="no_such_table"):
                migrate(url, (*earlier, broken))
        assert asyncio.run(migrations.check(driver_for(url))).current == len(earlier)
        if migration.name == "claims":
            assert has_table(url, "claims") == (database in ("mysql", "mariadb"))
            store_facts_with_a_duplicate(url)
        assert migrate(url, (*earlier, migration)).applied == [migration.version]
    assert sql(url, "SELECT serial_no, last_seen FROM facts ORDER BY 1") == [(1, 2000), (3, 3000)]
