"""RabbitMQ, through aio-pika.

A job's message goes to two durable queues: `NAME.all`, which every replica consumes, and its
repository's own, which a replica consumes while it serves that repository. So one repository's
backlog does not hold up another's messages.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Any

import aio_pika
from aio_pika.abc import (
    AbstractChannel,
    AbstractConnection,
    AbstractExchange,
    AbstractIncomingMessage,
    AbstractQueue,
)

from auwai_adapters.database import Database
from auwai_adapters.queues.brokered import HOLD_SECONDS, WINDOW, Delivery, Link, open_brokered
from auwai_adapters.queues.queue import JobQueue, JobRecord, QueueAddress
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl
from auwai_protocol import ids
from auwai_protocol.slices import slices

# While no replica consumes a queue it keeps its newest messages, and after a day it is deleted.
_QUEUE_LIMITS = {"x-max-length": 100_000, "x-expires": 24 * 3600 * 1000}
_HEARTBEAT_SECONDS = 10
_CONFIRMS_AT_ONCE = 500

for _chatty in ("aio_pika", "aiormq"):  # their failures are reported where they are caught
    logging.getLogger(_chatty).setLevel(logging.CRITICAL)


class RabbitLink(Link):
    """A connection to RabbitMQ."""

    def __init__(self, name: str, channel: AbstractChannel, exchange: AbstractExchange) -> None:
        self._name = name
        self._channel = channel
        self._exchange = exchange
        self._inbox: asyncio.Queue[Delivery] = asyncio.Queue()
        self._followed: dict[str, tuple[AbstractQueue, str]] = {}  # with its consumer's tag
        self._last_busy: dict[str, float] = {}

    async def consume(self, repo_id: str | None) -> tuple[AbstractQueue, str]:
        queue = await self._declare(repo_id)

        async def take(message: AbstractIncomingMessage) -> None:
            tag = message.delivery_tag or 0
            self._inbox.put_nowait(Delivery(message.body, queue.name, tag, time.monotonic()))

        return queue, await queue.consume(take)

    async def publish(self, jobs: Sequence[JobRecord]) -> None:
        for repo_id in {job.repo_id for job in jobs} - self._followed.keys():
            await self._declare(repo_id)
        await _send(self._exchange, ((ids.digest(j.repo_id), j.job_id.encode()) for j in jobs))

    async def receive(self) -> Sequence[Delivery]:
        first = await self._inbox.get()
        return [first, *(self._inbox.get_nowait() for _ in range(self._inbox.qsize()))]

    async def acknowledge(self, deliveries: Sequence[Delivery]) -> None:
        channel = await self._channel.get_underlay_channel()
        for delivery in deliveries:
            await channel.basic_ack(delivery.tag)

    async def send_again(self, deliveries: Sequence[Delivery]) -> None:
        await _send(self._channel.default_exchange, ((str(d.source), d.body) for d in deliveries))

    async def upkeep(self, busy_repos: set[str]) -> None:
        if self._channel.is_closed:
            raise ConnectionError("the connection was closed")
        channel: Any = await self._channel.get_underlay_channel()
        if len(channel.consumers) <= len(self._followed):  # the broker has cancelled one
            raise ConnectionError("a queue was deleted")
        now = time.monotonic()
        self._last_busy |= dict.fromkeys(busy_repos, now)
        for repo_id in busy_repos - self._followed.keys():
            self._followed[repo_id] = await self.consume(repo_id)
        for repo_id in [each for each, at in self._last_busy.items() if at < now - HOLD_SECONDS]:
            del self._last_busy[repo_id]
            queue, consumer = self._followed.pop(repo_id)
            await queue.cancel(consumer)

    async def _declare(self, repo_id: str | None) -> AbstractQueue:
        # A repository id may be longer than a queue's name, and hold a routing key's wildcards.
        key = "#" if repo_id is None else ids.digest(repo_id)
        name = f"{self._name}.all" if repo_id is None else f"{self._name}.repo.{key}"
        queue = await self._channel.declare_queue(name, durable=True, arguments={**_QUEUE_LIMITS})
        await queue.bind(self._exchange, key)
        return queue


async def _send(exchange: AbstractExchange, messages: Iterable[tuple[str, bytes]]) -> None:
    persistent = partial(aio_pika.Message, delivery_mode=aio_pika.DeliveryMode.PERSISTENT)
    for piece in slices(messages, _CONFIRMS_AT_ONCE):
        await asyncio.gather(*(exchange.publish(persistent(body), key) for key, body in piece))


def open_queue(address: QueueAddress, database: Database) -> AbstractAsyncContextManager[JobQueue]:
    url = ServerUrl(address.url, "queue")
    url.expect(("amqp", "amqps"), (*TLS_OPTIONS, "heartbeat"))
    tls = url.tls_context("verify-full" if url.scheme == "amqps" else "disable")
    host, port = url.only_address(default_port=5671 if tls else 5672)

    async def log_in() -> AbstractConnection:
        return await aio_pika.connect(
            host=host,
            port=port,
            login=url.user or "guest",
            password=url.password or "guest",
            virtualhost=url.path or "/",
            ssl=tls is not None,
            ssl_context=tls,
            heartbeat=url.options.get("heartbeat", _HEARTBEAT_SECONDS),
        )

    @asynccontextmanager
    async def connect() -> AsyncIterator[Link]:
        try:
            connection = await log_in()
        except aio_pika.exceptions.AMQPError as error:
            if "Connection.OpenOk" in str(error):  # all that it tells of the broker's refusal
                raise PermissionError(
                    "its vhost does not exist, or is closed to this user"
                ) from None
            raise
        async with connection:
            channel = await connection.channel()
            await channel.set_qos(prefetch_count=WINDOW)
            exchange = await channel.declare_exchange(f"{address.name}.jobs", "topic", durable=True)
            link = RabbitLink(address.name, channel, exchange)
            await link.consume(None)
            yield link

    return open_brokered("rabbitmq", url.masked, connect, database)
