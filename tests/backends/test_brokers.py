"""What the brokers themselves do, seen from a client of each."""

import asyncio

import pytest

from auwai_adapters.queues import JobFilter, brokered
from auwai_jobs.records import new_record
from auwai_protocol.jobs import NewJob
from tests.support.backends import broker_of, each, opened_queue
from tests.support.deployment import USED_REPOS
from tests.support.waiting import eventually

every_broker = pytest.mark.parametrize(
    "pair", each(["sqlite+redis", "sqlite+rabbitmq", "sqlite+kafka"])
)
every_dispatcher = pytest.mark.parametrize("pair", each(["sqlite+rabbitmq", "sqlite+kafka"]))


@pytest.fixture
def broker(variables):
    return broker_of(variables)


def stop(service):
    process = service.parts["gateway"].process
    process.terminate()
    assert process.wait() == 0


def create(api, count):
    jobs = [{"kind": "k", "payload": n} for n in range(count)]
    return api.post("/v1/jobs", jobs=jobs)["jobs"]


def finish_all(api):
    finished = []
    while job := api.claim():
        finished.append(api.act(job, "complete").body["job"]["payload"])
    return finished


def drains(broker, repo_id, replica):
    """RabbitMQ hides the messages that are held, so each look is taken with the service stopped."""
    service = replica()
    assert service.new_repo().about(repo_id).claim(kind="none", wait_seconds=3) is None
    stop(service)
    return broker.backlog(repo_id) == 0


@every_broker
def test_messages_wait_in_the_broker_and_claims_come_by_them(replica, broker):
    service = replica()
    api = service.new_repo()
    create(api, 20)
    stop(service)
    eventually(lambda: broker.backlog(api.repo_id) == 20)

    api = api._replace(url=replica().url)
    assert api.claim(kind="none", wait_seconds=2) is None  # time for the deliveries
    assert finish_all(api) == list(range(20))
    assert api.claims_by_path() == {"broker": 20}


@every_broker
def test_duplicated_and_foreign_messages_double_nothing_and_no_backlog_stays(replica, broker):
    service = replica()
    api = service.new_repo()
    jobs = create(api, 30)
    api.act(jobs[-1], "cancel")
    for body in [b"\xff\0", b"0" * 32, *(job["job_id"].encode() for job in jobs[:3] * 2)]:
        broker.publish(api.repo_id, body)
    assert finish_all(api) == list(range(29))
    stop(service)
    eventually(lambda: drains(broker, api.repo_id, replica))


@every_broker
def test_lost_messages_lose_no_job(replica, broker):
    service = replica()
    api = service.new_repo()
    create(api, 5)
    stop(service)
    broker.lose_messages(api.repo_id)
    api = api._replace(url=replica().url)
    assert finish_all(api) == list(range(5))
    assert api.claims_by_path() == {"scan": 5}


@every_broker
def test_dispatch_resumes_after_its_stream_queues_or_topic_are_deleted(replica, broker):
    api = replica().new_repo()
    create(api, 1)
    broker.lose_messages(api.repo_id)
    assert finish_all(api) == [0]
    before = api.claims_by_path()["broker"]
    eventually(lambda: api.create() and api.claim() and api.claims_by_path()["broker"] > before)


@pytest.mark.parametrize("pair", each(["sqlite+kafka"]))
def test_a_replica_starts_while_the_group_still_counts_a_killed_one(replica):
    replica().parts["gateway"].process.kill()
    api = replica().new_repo()
    create(api, 2)
    assert finish_all(api) == [0, 1]


@pytest.mark.parametrize("pair", each(["sqlite+redis"]))
def test_a_redis_entry_is_pending_through_a_takeover_and_gone_on_completion(replica, broker):
    api = replica().new_repo()
    api.create()
    api.claim(lease_seconds=1)
    job = api.claim(wait_seconds=30)
    assert (broker.pending(api.repo_id), api.claims_by_path()) == (1, {"broker": 2})
    api.act(job, "complete")
    assert (broker.pending(api.repo_id), broker.backlog(api.repo_id)) == (0, 0)


@every_dispatcher
def test_a_message_alone_wakes_a_waiting_claim(variables, broker):
    async def scenario():
        async with opened_queue(variables) as queue:
            arrival = queue.arrivals.next
            await asyncio.sleep(1.5)
            assert not arrival.is_set()
            await asyncio.to_thread(broker.publish, "r", b"0" * 32)
            await asyncio.wait_for(arrival.wait(), 60)

    asyncio.run(scenario())


@every_dispatcher
def test_jobs_that_nobody_wants_do_not_block_the_messages_behind_them(variables, monkeypatch):
    monkeypatch.setattr(brokered, "HOLD_SECONDS", 2)
    monkeypatch.setattr(f"auwai_adapters.queues.{variables['AUWAI_QUEUE']}.WINDOW", 8)
    USED_REPOS.add("r")

    async def scenario():
        async with opened_queue(variables) as queue, asyncio.timeout(60):
            await queue.create([new_record("r", NewJob(kind="unwanted")) for _ in range(12)])
            await queue.create([new_record("r", NewJob(kind="wanted"))])
            wanted = JobFilter(None, "wanted")
            while (await queue.claim(wanted, lambda job, _: job)).path != "broker":
                await asyncio.sleep(0.1)

    asyncio.run(scenario())
