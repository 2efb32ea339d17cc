"""What other Kafkas do, and the test broker does not. A proxy in front of it plays their part."""

import asyncio
import struct
from contextlib import asynccontextmanager, closing, suppress

import pytest
from aiokafka import errors
from aiokafka.protocol.admin import CreateTopicsRequest

from auwai_adapters.queues import JobFilter
from auwai_jobs.records import new_record
from auwai_protocol.errors import StoreUnreachable
from auwai_protocol.jobs import NewJob
from tests.support.backends import broker_of, each, opened_queue

pytestmark = pytest.mark.parametrize("pair", each(["sqlite+kafka"]))

JOIN_GROUP, CREATE_TOPICS = 11, 19


@asynccontextmanager
async def managed(variables, forbidden=b"segment.ms", rebalance_delay=0):
    """Yields the service's variables, and the requests for a topic that were let through."""
    host, port = variables["AUWAI_QUEUE_URL"].split(":")
    allowed, delays = [], [rebalance_delay]

    def refusal(version):
        reason = f"{forbidden.decode()} is against the policy"
        topic = f"{variables['AUWAI_QUEUE_NAME']}.jobs", errors.PolicyViolationError.errno, reason
        return CreateTopicsRequest._CLASSES[version].RESPONSE_TYPE(0, [topic]).encode()

    def advertised(number):
        return host.encode() + struct.pack(">i", int(number))

    async def carry(caller, to_caller):
        broker, to_broker = await asyncio.open_connection(host, port)
        with closing(to_caller), closing(to_broker), suppress(EOFError, ConnectionError):
            while request := await read_frame(caller):
                kind, version = struct.unpack_from(">hh", request)
                if kind == CREATE_TOPICS and forbidden in request:
                    write_frame(to_caller, request[4:8] + refusal(version))
                    continue
                if kind == CREATE_TOPICS:
                    allowed.append(request)
                if kind == JOIN_GROUP and delays:
                    await asyncio.sleep(delays.pop())
                write_frame(to_broker, request)
                answer = await read_frame(broker)
                write_frame(to_caller, answer.replace(advertised(port), advertised(own_port)))

    async with await asyncio.start_server(carry, "127.0.0.1", 0) as proxy:
        own_port = proxy.sockets[0].getsockname()[1]
        yield variables | {"AUWAI_QUEUE_URL": f"127.0.0.1:{own_port}"}, allowed


async def read_frame(reader):
    return await reader.readexactly(int.from_bytes(await reader.readexactly(4)))


def write_frame(writer, frame):
    writer.write(len(frame).to_bytes(4) + frame)


async def dispatched(queue, kind):
    async with asyncio.timeout(60):
        while (await queue.claim(JobFilter(None, kind), lambda job, _: job)).path != "broker":
            await asyncio.sleep(0.05)


def test_a_topic_is_made_without_a_forbidden_setting_and_the_first_rebalance_is_awaited(variables):
    async def scenario():
        async with (
            managed(variables, rebalance_delay=3) as (through_proxy, allowed),
            opened_queue(through_proxy) as queue,
        ):
            assert queue._link._consumer.assignment()
            assert [b"retention.ms" in request for request in allowed] == [True]
            await queue.create([new_record("r", NewJob(kind="k"))])
            await dispatched(queue, "k")

    asyncio.run(scenario())


def test_a_refused_topic_stops_the_start_with_the_brokers_reason(variables):
    async def scenario():
        async with managed(variables, b".jobs") as (through_proxy, _), opened_queue(through_proxy):
            pass

    with pytest.raises(StoreUnreachable, match=r"PolicyViolation.* \.jobs is against the policy$"):
        asyncio.run(scenario())


def test_compressed_batches_are_dispatched(variables):
    """A topic's `compression.type` has the broker compress what the service sent plain."""

    async def scenario():
        async with opened_queue(variables) as queue:
            for codec in ("gzip", "lz4", "snappy", "zstd"):
                job = new_record("r", NewJob(kind=codec))
                async with opened_queue(variables | {"AUWAI_QUEUE": "db"}) as unannounced:
                    await unannounced.create([job])
                await broker_of(variables).publish_compressed(job.job_id.encode(), codec)
                await dispatched(queue, codec)

    asyncio.run(scenario())
