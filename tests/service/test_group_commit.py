import asyncio
import itertools
import sqlite3
import time
from contextlib import closing, suppress
from functools import partial

import pytest

from auwai_adapters.database import DatabaseError, driver_for, open_database, owner, sqlite
from auwai_adapters.database.connection import DatabaseUnavailable
from auwai_protocol import limits
from auwai_protocol.errors import ApiError


def write_at_once(tmp_path, values):
    """Each caller's outcome, which is the number of the batch that stored its value."""
    batches = itertools.count(1)

    async def insert(db, items):
        await db.execute_many("INSERT INTO t VALUES (?)", [[item] for item in items])
        return [next(batches)] * len(items)

    async def scenario():
        async with open_database(driver_for(f"sqlite://{tmp_path}/db")) as database:
            await database.read(lambda db: db.execute("CREATE TABLE t (n NOT NULL)"))
            writes = (database.write(insert, value) for value in values)
            outcomes = await asyncio.gather(*writes, return_exceptions=True)
            return outcomes, [
                n for (n,) in await database.read(lambda db: db.fetch("SELECT n FROM t"))
            ]

    return asyncio.run(scenario())


def test_waiting_writes_share_one_commit(tmp_path):
    assert write_at_once(tmp_path, range(50)) == ([1] * 50, list(range(50)))


def test_a_bad_write_fails_alone(tmp_path):
    outcomes, stored = write_at_once(tmp_path, [1, 2, None, 4, 5])
    assert [isinstance(each, DatabaseError) for each in outcomes] == [
        False,
        False,
        True,
        False,
        False,
    ]
    assert stored == [1, 2, 4, 5]


def test_a_full_queue_refuses_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_REQUESTS", 3)
    outcomes, stored = write_at_once(tmp_path, range(5))
    assert [each.code for each in outcomes if isinstance(each, ApiError)] == ["unavailable"] * 2
    assert stored == [0, 1, 2]


def test_no_error_of_a_driver_ends_the_owner(tmp_path, monkeypatch):
    async def scenario():
        driver = driver_for(f"sqlite://{tmp_path}/db")
        async with open_database(driver) as database:
            with monkeypatch.context() as patched, pytest.raises(ApiError, match="unavailable"):
                patched.setattr(driver, "connect", lambda: 1 / 0)
                await database.read(lambda db: db.now())
            return await database.read(lambda db: db.fetch("SELECT 1"))

    assert asyncio.run(scenario()) == [(1,)]


def test_a_long_query_leaves_the_event_loop_free_and_its_transaction_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_LOOP_SECONDS", 0)
    counting = "WITH c(n) AS (SELECT 1 UNION SELECT n+1 FROM c LIMIT 99999) SELECT MAX(n) FROM c"

    async def scenario():
        db, order = await driver_for(f"sqlite://{tmp_path}/db").connect(), []
        async with db.transaction():
            await db.execute("CREATE TABLE t (n)")
            asyncio.get_running_loop().call_soon(order.append, "other work")
            order += await db.fetch(counting)
        order.append(await db.has_table("t"))
        await db.close()
        return order

    assert asyncio.run(scenario()) == ["other work", (99999,), True]


def test_a_transaction_sees_its_own_inserts_and_a_rollback_drops_them(tmp_path):
    async def scenario():
        db = await driver_for(f"sqlite://{tmp_path}/db").connect()
        await db.execute("CREATE TABLE t (n PRIMARY KEY)")
        with suppress(ZeroDivisionError):
            async with db.transaction():
                await db.insert("t", ["n"], [[0]], ["n"], [])
                raise ZeroDivisionError
        async with db.transaction():
            await db.insert("t", ["n"], [[1], [2]], ["n"], [])
            await db.execute_many("DELETE FROM t WHERE n = ?", [[2]])
            await db.insert("t", ["n"], [[3]], ["n"], [])
            inside = await db.fetch("SELECT n FROM t")
            await db.insert("t", ["n"], [[4]], ["n"], [])
        after = await db.fetch("SELECT n FROM t")
        await db.close()
        return inside, after

    assert asyncio.run(scenario()) == ([(1,), (3,)], [(1,), (3,), (4,)])


def test_one_kind_of_work_does_not_queue_behind_another(tmp_path):
    order = []

    async def heavy(db, items):
        order.extend(items)
        return items

    async def scenario():
        async with open_database(driver_for(f"sqlite://{tmp_path}/db")) as database:
            backlog = [database.write(heavy, n, owner.ROUND_WEIGHT) for n in range(3)]
            await asyncio.gather(*backlog, database.write(partial(heavy), "light"))

    asyncio.run(scenario())
    assert order == [0, "light", 1, 2]


def test_waiting_for_a_shell_that_holds_the_file_leaves_the_event_loop_free(tmp_path):
    async def scenario():
        db = await driver_for(f"sqlite://{tmp_path}/db").connect()
        with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as shell:
            shell.executescript("BEGIN IMMEDIATE; CREATE TABLE t (n)")
            asyncio.get_running_loop().call_soon(shell.commit)
            async with db.transaction():
                is_seen = await db.has_table("t")
        await db.close()
        return is_seen

    gives_up_at = time.monotonic() + sqlite._BUSY_SECONDS  # when a blocked loop would run again
    assert asyncio.run(scenario())
    assert time.monotonic() < gives_up_at


def test_a_write_neither_waits_for_all_reads_nor_fails_with_one(tmp_path):
    order = []

    async def look(db):
        order.append("read")

    async def time_out(db):
        raise DatabaseUnavailable("the statement took too long")

    async def store(db, items):
        order.extend(items)
        return items

    async def scenario():
        async with open_database(driver_for(f"sqlite://{tmp_path}/db")) as database:
            calls = [database.read(time_out), database.write(store, "write")]
            calls += [database.read(look) for _ in range(1000)]
            return await asyncio.gather(*calls, return_exceptions=True)

    failed, written, *_ = asyncio.run(scenario())
    assert (failed.code, written) == ("unavailable", "write")
    assert order.index("write") < 200 < len(order)
