"""Servers that stop, hang or hang up while the service runs."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import uvloop

from auwai_adapters.database import driver_for, open_database
from auwai_adapters.database.networked import NetworkedConnection
from auwai_protocol.errors import ApiError
from tests.support import events
from tests.support.backends import OWN_SERVERS, each, sql, stopped
from tests.support.waiting import eventually

SERVERS = ["postgresql", "mysql", "mariadb"]


def health(api):
    return api.try_get("/health").status, api.try_get("/readyz").status


@pytest.mark.parametrize("pair", each([*(f"{s}+db" for s in SERVERS), "sqlite+redis"], OWN_SERVERS))
def test_a_store_that_restarts_gives_503_and_then_has_everything(replica, pair):
    api = replica().new_repo()
    api.sync(events.finding("f1"))
    api.create(), api.create()
    held = api.claim()
    with stopped(pair.removesuffix("+db").removeprefix("sqlite+")):
        for reply in (api.act(held, "complete"), api.try_get("/v1/jobs")):
            assert (reply.problem, reply.headers["Retry-After"]) == ((503, "unavailable"), "1")
        assert (health(api), api.try_get("/livez").status) == ((503, 503), 200)
    eventually(lambda: health(api) == (200, 200))
    assert api.act(held, "complete").status == 200
    assert api.claim()["job_id"] != held["job_id"]
    assert len(api.rows("findings")) == 1


@pytest.mark.parametrize("pair", each(["sqlite+rabbitmq", "sqlite+kafka"], OWN_SERVERS))
def test_jobs_go_on_by_scan_while_a_broker_is_dead_and_it_dispatches_again_after(replica, pair):
    service = replica()
    api, broker = service.new_repo(), pair.partition("+")[2]
    api.create(payload="before")
    with stopped(broker):
        api.create(payload="unnoticed")
        eventually(lambda: health(api) == (503, 200))
        assert broker in api.try_get("/health").body["error"]["message"]
        api.create(payload="during")
        assert [api.claim()["payload"] for _ in range(3)] == ["before", "unnoticed", "during"]
        assert api.claims_by_path() == {"scan": 3}
    eventually(lambda: health(api) == (200, 200))
    assert api.claim(wait_seconds=1) is None
    eventually(lambda: api.create() and api.claim() and api.claims_by_path()["broker"])
    assert "Traceback" not in service.parts["gateway"].log.read_text()


def on_one_connection(url, scenario):
    async def run():
        async with open_database(driver_for(url)) as database:
            return await scenario(database)

    return uvloop.run(run())  # as the service does


async def hang_up(db, url):
    """Have the server end this connection."""
    if url.startswith("postgres"):
        ((own,),) = await db.fetch("SELECT pg_backend_pid()")
        await asyncio.to_thread(sql, url, "SELECT pg_terminate_backend(?, 5000)", own)
    else:
        ((own,),) = await db.fetch("SELECT CONNECTION_ID()")
        await asyncio.to_thread(sql, url, "KILL ?", own)


async def stall(db, url):
    await db.fetch("SELECT pg_sleep(3)" if url.startswith("postgres") else "SELECT SLEEP(3)")


@pytest.mark.parametrize("database", each(SERVERS))
@pytest.mark.parametrize("fault", [hang_up, stall])
def test_a_write_that_is_cut_off_gives_503_leaves_nothing_and_the_next_succeeds(
    url, fault, monkeypatch
):
    sql(url, "CREATE TABLE scratch (n INT PRIMARY KEY)")

    async def insert(db, numbers):
        await db.execute("INSERT INTO scratch VALUES (?)", numbers)
        if numbers == [1]:
            with monkeypatch.context() as patched:
                patched.setattr(NetworkedConnection, "_time_limit", 1)
                await fault(db, url)
        return numbers

    async def scenario(database):
        with pytest.raises(ApiError, match="the database is unavailable"):
            await database.write(insert, 1)
        await database.write(insert, 2)

    on_one_connection(url, scenario)
    assert sql(url, "SELECT n FROM scratch") == [(2,)]


async def time_out(db, url):
    """MariaDB then resets the connection, where a KILL closes it."""
    setting = "idle_session_timeout = 1000" if url.startswith("postgres") else "wait_timeout = 1"
    await db.execute(f"SET SESSION {setting}")


@pytest.mark.parametrize("database", each(SERVERS, OWN_SERVERS))
@pytest.mark.parametrize("sslmode", ["disable", "require"])
def test_a_connection_that_was_closed_while_idle_costs_no_request(url, sslmode):
    url += f"?sslmode={sslmode}"

    async def scenario(database):
        await database.read(lambda db: time_out(db, url))
        await asyncio.sleep(1.5)
        return await database.read(lambda db: db.now())

    assert on_one_connection(url, scenario) / 1000 == pytest.approx(time.time(), abs=600)


@pytest.mark.parametrize("pair", each(["postgresql+db", "sqlite+redis"], OWN_SERVERS))
def test_startup_seconds_waits_for_a_store_that_is_not_up_yet(replica, pair, tmp_path):
    log = tmp_path / "replica-0/gateway.log"
    with ThreadPoolExecutor() as pool:
        with stopped(pair.removesuffix("+db").removeprefix("sqlite+")):
            starting = pool.submit(replica, AUWAI_STARTUP_SECONDS="60")
            eventually(lambda: log.exists() and "connection refused; trying" in log.read_text())
        assert health(starting.result().new_repo()) == (200, 200)
