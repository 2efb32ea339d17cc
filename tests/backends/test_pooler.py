"""PostgreSQL as it is often hosted: behind a real PgBouncer."""

import asyncio
from urllib.parse import unquote, urlsplit

import asyncpg
import pytest

from deploy.backends.databases import Pgbouncer
from deploy.backends.home import temporary_home
from tests.support import events
from tests.support.backends import OWN_SERVERS, each, sql, url_of

pytestmark = [
    pytest.mark.parametrize("pair", each(["postgresql+db"], OWN_SERVERS)),
    pytest.mark.runs("pgbouncer"),
]


@pytest.fixture
def pooled(variables):
    """The URL of a pool in transaction mode."""
    direct = urlsplit(variables["AUWAI_DATABASE"])
    with temporary_home() as home:
        pooler = Pgbouncer(home)
        pooler.pooled_port, pooler.password = direct.port, unquote(direct.password)
        try:
            pooler.start()
            yield pooler.variables()["POSTGRES_URL"]
        finally:
            pooler.stop()


def session_at(url):
    """What another client of the pool's one session finds there."""

    async def look():
        link = await asyncpg.connect(url, statement_cache_size=0)
        try:
            rows = await link.fetch(
                "SELECT name, setting FROM pg_settings"
                " UNION SELECT name, statement FROM pg_prepared_statements"
                " UNION SELECT 'session', pg_backend_pid()::text"
            )
            return dict(rows)
        finally:
            await link.close()

    return asyncio.run(look())


def test_two_replicas_work_through_a_pool_and_leave_nothing_in_it(replica, pooled, checkout):
    before = session_at(pooled)
    first = replica(AUWAI_DATABASE=pooled).new_repo()
    second = first._replace(url=replica(AUWAI_DATABASE=pooled).url)
    first.sync(events.finding("f1"))
    second.sync(events.finding("f2"))
    first.create()
    assert second.act(second.claim(), "complete").status == 200
    assert len(first.rows("findings")) == len(second.rows("findings")) == 2
    assert session_at(pooled) == before
    assert checkout.json("admin", "export", "all.jsonl", "--database", pooled)["rows"] > 3


def test_settings_hold_behind_a_pool_as_they_do_without(pooled):
    options = r"?search_path=a,b&options=-c%20work_mem%3D7MB%20--x.y%3Dit's%5C%20%5C%5C"
    shown = "search_path", "work_mem", "x.y", "enable_seqscan"
    asking = f"SELECT {', '.join(['current_setting(?)'] * len(shown))}"
    for url in (pooled, url_of("postgresql")):
        assert sql(url + options, asking, *shown) == [("a,b", "7MB", "it's \\", "off")]


def test_a_pool_in_statement_mode_is_refused_at_the_first_start(pooled, checkout):
    url = pooled.replace("/transaction", "/statement")
    assert "statement pooling" in checkout.error("serve", "--migrate", "--database", url)
