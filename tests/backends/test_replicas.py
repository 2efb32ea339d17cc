"""Several copies of the service on one store."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from auwai_adapters.database import driver_for, open_database
from auwai_adapters.queues import JobFilter
from auwai_jobs.records import new_record
from auwai_protocol import leases
from auwai_protocol.jobs import NewJob
from auwai_protocol.limits import DEFAULT_LEASE_SECONDS
from tests.support import events
from tests.support.backends import DATABASES, each, on_database, opened_queue, sql
from tests.support.deployment import USED_REPOS

SERVERS = ["postgresql", "mysql", "mariadb"]
STORES = [f"{name}+db" for name in DATABASES] + [
    "sqlite+redis",
    "mysql+rabbitmq",
    "postgresql+kafka",
]


@pytest.fixture
def apis(replica):
    first = replica().new_repo()
    return first, first._replace(url=replica().url)


@pytest.mark.parametrize("pair", each(STORES))
def test_32_workers_on_two_replicas_finish_2000_jobs_exactly_once(apis):
    def work(number):
        finished = []
        while job := apis[number % 2].claim(worker=str(number)):
            assert apis[number // 2 % 2].act(job, "complete").status == 200
            finished.append(job["payload"])
        assert apis[0].rows("jobs", status="queued") == []  # it was not turned away early
        return finished

    jobs = [{"kind": "k", "payload": n, "dedupe_key": str(n)} for n in range(2000)]
    with ThreadPoolExecutor(32) as pool:
        # In opposite orders, so that the two transactions may deadlock.
        list(
            pool.map(lambda api, order: api.post("/v1/jobs", jobs=order), apis, [jobs, jobs[::-1]])
        )
        assert sorted(n for each in pool.map(work, range(32)) for n in each) == list(range(2000))
    assert {(job["status"], job["attempts"]) for job in apis[1].rows("jobs", limit=1000)} == {
        ("done", 1)
    }
    assert sum(api.claims_by_path().total() for api in apis) == 2000


@pytest.mark.parametrize("pair", each(STORES))
def test_a_claim_that_stops_halfway_hides_no_job_and_doubles_none(variables):
    USED_REPOS.add("r")
    wanted, lease = JobFilter(("r",)), partial(leases.lease, "w", DEFAULT_LEASE_SECONDS, "p")

    def die(job, now):
        raise ZeroDivisionError

    async def scenario():
        async with opened_queue(variables) as queue:
            jobs = await queue.create([new_record("r", NewJob(kind="k")) for _ in range(2)])
            with pytest.raises(ZeroDivisionError):
                await queue.claim(wanted, die)
            assert await queue.claim(wanted._replace(kind="other"), lease) is None
            claims = await asyncio.gather(*(queue.claim(wanted, lease) for _ in range(8)))
            won = [claimed.job.job_id for claimed in claims if claimed]
            assert sorted(won) == sorted(job.job_id for job in jobs)

    asyncio.run(scenario())


@pytest.mark.parametrize(
    "pair", each(["postgresql+db", "sqlite+redis", "sqlite+rabbitmq", "sqlite+kafka"])
)
def test_a_waiting_claim_gets_work_made_on_another_replica(apis):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(apis[0].claim, wait_seconds=30)
        assert apis[1].create()["job_id"] == waiting.result()["job_id"]


@pytest.mark.parametrize("pair", each(f"{name}+db" for name in DATABASES))
def test_the_change_feed_skips_nothing_and_events_count_once_across_replicas(apis):
    def write(number):
        """Each event is sent by two writers, one to each replica."""
        names = [f"f{number // 2}-{n}" for n in range(30)]
        sent = (events.finding(name) | {"event_id": name} for name in names)
        return sum(apis[number % 2].sync(event)["accepted"] for event in sent)

    seen, cursor = [], ""
    with ThreadPoolExecutor(12) as pool:
        writers = [pool.submit(write, number) for number in range(12)]
        while True:
            is_last = all(writer.done() for writer in writers)
            page = apis[len(seen) % 2].get("/v1/changes", cursor=cursor, limit=1000)
            seen += [change["finding_id"] for change in page["changes"]]
            cursor = page["next_cursor"]
            if is_last:
                break
    assert sum(writer.result() for writer in writers) == len(seen) == len(set(seen)) == 180


@pytest.mark.parametrize("pair", each(f"{name}+db" for name in SERVERS))
def test_a_claim_passes_over_a_locked_job_and_waits_for_one_only_if_it_is_the_last(
    replica, variables
):
    api = replica().new_repo()
    first, second = api.create(), api.create()

    async def claim_twice_under_a_lock(db):
        async with db.transaction():
            await db.fetch("SELECT status FROM jobs WHERE job_id = ? FOR UPDATE", [first["job_id"]])
            passed = await asyncio.to_thread(api.claim)
            waiting = asyncio.create_task(asyncio.to_thread(api.claim))
            await asyncio.wait([waiting], timeout=0.5)
        return passed["job_id"], (await waiting)["job_id"]

    claimed = on_database(variables["AUWAI_DATABASE"], claim_twice_under_a_lock)
    assert claimed == (second["job_id"], first["job_id"])


@pytest.mark.parametrize("database", each(SERVERS))
def test_the_loser_of_a_deadlock_is_run_again(url):
    sql(url, "CREATE TABLE scratch (name INT PRIMARY KEY, hits INT)")
    sql(url, "INSERT INTO scratch VALUES (1, 0), (2, 0)")
    attempts, both_hold_one = [], asyncio.Barrier(2)

    async def hit_both(db, orders):
        attempts.append(orders)
        for name in orders[0]:
            await db.execute("UPDATE scratch SET hits = hits + 1 WHERE name = ?", [name])
            if name == orders[0][0] and len(attempts) <= 2:
                await both_hold_one.wait()
        return [None]

    async def collide():
        async with open_database(driver_for(url)) as one, open_database(driver_for(url)) as other:
            await asyncio.gather(one.write(hit_both, (1, 2)), other.write(hit_both, (2, 1)))

    asyncio.run(collide())
    assert (len(attempts), sql(url, "SELECT hits FROM scratch")) == (3, [(2,), (2,)])
