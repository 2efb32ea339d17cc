"""Each broker as a client other than the service sees it."""

import asyncio
from contextlib import asynccontextmanager, suppress

import aio_pika
import redis
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from auwai_adapters.queues.kafka import cluster_options, parse_servers
from auwai_protocol import ids
from tests.support.deployment import USED_REPOS


class Broker:
    def __init__(self, url, name):
        self.url, self.name = url, name

    def backlog(self, repo_id):
        """How many messages the broker still keeps for someone to handle."""
        return asyncio.run(self._backlog(repo_id))

    def publish(self, repo_id, body):
        asyncio.run(self._publish(repo_id, body))

    def lose_messages(self, repo_id):
        asyncio.run(self._delete([repo_id]))

    def clean_up(self):
        asyncio.run(self._delete(USED_REPOS))


class Redis(Broker):
    def backlog(self, repo_id):
        with redis.from_url(self.url) as link:
            return link.xlen(self._stream(repo_id))

    def pending(self, repo_id):
        with redis.from_url(self.url) as link:
            return link.xpending(self._stream(repo_id), "workers")["pending"]

    def publish(self, repo_id, body):
        with redis.from_url(self.url) as link:
            link.xadd(self._stream(repo_id), {"job_id": body})

    def lose_messages(self, repo_id):
        with redis.from_url(self.url) as link:
            link.delete(self._stream(repo_id))

    def clean_up(self):
        with redis.from_url(self.url) as link:
            for key in link.scan_iter(f"{{{self.name}}}:*"):
                link.delete(key)

    def _stream(self, repo_id):
        return f"{{{self.name}}}:stream:{ids.digest(repo_id)}"


class Rabbitmq(Broker):
    """A message that a consumer holds is not counted, so ask for a backlog with none running."""

    @asynccontextmanager
    async def _channel(self):
        async with await aio_pika.connect(self.url) as connection:
            yield await connection.channel()

    def _queues(self, repos):
        return [f"{self.name}.all", *(f"{self.name}.repo.{ids.digest(each)}" for each in repos)]

    async def _backlog(self, repo_id):
        async with self._channel() as channel:
            queues = [await channel.get_queue(name) for name in self._queues([repo_id])]
            return max(queue.declaration_result.message_count for queue in queues)

    async def _publish(self, repo_id, body):
        async with self._channel() as channel:
            exchange = await channel.get_exchange(f"{self.name}.jobs")
            await exchange.publish(aio_pika.Message(body), ids.digest(repo_id))

    async def _delete(self, repos):
        async with self._channel() as channel:
            for name in self._queues(repos):
                await channel.queue_delete(name)
            await channel.exchange_delete(f"{self.name}.jobs")


class Kafka(Broker):
    @asynccontextmanager
    async def _client(self, kind, **options):
        client = kind(**cluster_options(parse_servers(self.url)), **options)
        try:
            await client.start()
            yield client
        finally:
            with suppress(asyncio.CancelledError):  # a consumer that has not run yet leaks one
                await (client.close() if kind is AIOKafkaAdminClient else client.stop())

    async def _backlog(self, _):
        topic = f"{self.name}.jobs"
        async with self._client(AIOKafkaAdminClient) as admin:
            (about,) = await admin.describe_topics([topic])
            partitions = [TopicPartition(topic, each["partition"]) for each in about["partitions"]]
            committed = await admin.list_consumer_group_offsets(topic, partitions=partitions)
        async with self._client(AIOKafkaConsumer) as consumer:
            ends = await consumer.end_offsets(partitions)
        return sum(ends.values()) - sum(max(each.offset, 0) for each in committed.values())

    async def _publish(self, _, body):
        async with self._client(AIOKafkaProducer) as producer:
            await producer.send_and_wait(f"{self.name}.jobs", body, key=body)

    async def publish_compressed(self, body, codec):
        async with self._client(AIOKafkaProducer, compression_type=codec) as producer:
            # A batch that would not shrink is sent as it is.
            await producer.send_and_wait(f"{self.name}.jobs", body, key=body * 50)

    async def _delete(self, _):
        async with self._client(AIOKafkaAdminClient) as admin:
            await admin.delete_topics([f"{self.name}.jobs"])


BROKERS = {"redis": Redis, "rabbitmq": Rabbitmq, "kafka": Kafka}
