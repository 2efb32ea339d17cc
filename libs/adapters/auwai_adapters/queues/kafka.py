"""Kafka, through aiokafka: the topic `NAME.jobs`, keyed by job id, and a group of the same name."""

import asyncio
import logging
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.conn import create_conn

from auwai_adapters.database import Database
from auwai_adapters.queues.brokered import WINDOW, Delivery, Link, open_brokered
from auwai_adapters.queues.queue import JobQueue, JobRecord, QueueAddress
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl

_PARTITIONS = 6
_RETENTION = {"retention.ms": str(24 * 3600 * 1000)}
# Managed clusters forbid some settings or values. The topic is made with the first of these that
# passes: the settings only keep it small.
_TOPIC_SETTINGS: Sequence[dict[str, str]] = (
    _RETENTION | {"segment.ms": str(3600 * 1000)},
    _RETENTION,
    {},
)
_FORBIDDEN = (
    errors.PolicyViolationError,
    errors.InvalidConfigurationError,
    errors.InvalidRequestError,
)
_SCHEMES = {
    **dict.fromkeys(("plaintext", "sasl_plaintext"), "kafka"),
    **dict.fromkeys(("ssl", "sasl_ssl", "kafka+ssl"), "kafkas"),
}
_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
_REQUEST_SECONDS = 5
_SESSION_SECONDS = 6  # after which the group takes a silent replica for dead
_JOIN_SECONDS = 3 * _SESSION_SECONDS  # the answer waits until the sessions of the dead have ended
_PROMPT_JOIN_SECONDS = 6  # Apache Kafka holds a group's first rebalance back for 3

logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # failures are reported where caught
log = logging.getLogger(__name__)


class KafkaLink(Link):
    """A connection to Kafka. It commits an offset once all before it are acknowledged."""

    def __init__(self, topic: str, producer: AIOKafkaProducer, consumer: AIOKafkaConsumer) -> None:
        self._topic = topic
        self._producer = producer
        self._consumer = consumer
        self._open: dict[TopicPartition, set[int]] = defaultdict(set)
        self._next: dict[TopicPartition, int] = {}
        self._committed: dict[TopicPartition, int] = {}

    async def publish(self, jobs: Sequence[JobRecord]) -> None:
        await self._send(job.job_id.encode() for job in jobs)

    async def send_again(self, deliveries: Sequence[Delivery]) -> None:
        await self._send(delivery.body for delivery in deliveries)

    async def receive(self) -> Sequence[Delivery]:
        deliveries: list[Delivery] = []
        while not deliveries:
            # Paused, not left unpolled, so that the group does not take this replica for dead.
            is_full = sum(map(len, self._open.values())) >= WINDOW
            (self._consumer.pause if is_full else self._consumer.resume)(
                *self._consumer.assignment()
            )
            batches = await self._consumer.getmany(timeout_ms=250, max_records=WINDOW // 4)
            for partition, records in batches.items():
                self._next[partition] = records[-1].offset + 1
                # After a rebalance, the messages still held come again.
                fresh = [each for each in records if each.offset not in self._open[partition]]
                self._open[partition].update(each.offset for each in fresh)
                now = time.monotonic()
                deliveries += [Delivery(r.value or b"", partition, r.offset, now) for r in fresh]
        return deliveries

    async def acknowledge(self, deliveries: Sequence[Delivery]) -> None:
        for delivery in deliveries:
            self._open[delivery.source].discard(delivery.tag)

    async def upkeep(self, busy_repos: set[str]) -> None:
        if not await self._producer.client.force_metadata_update():
            raise ConnectionError("no broker answers")
        offsets = {
            partition: min([*self._open[partition], self._next[partition]])
            for partition in self._consumer.assignment() & self._next.keys()
        }
        if moved := dict(offsets.items() - self._committed.items()):
            # A rebalance refuses the commit, and the partition's next owner sees duplicates.
            with suppress(errors.CommitFailedError, errors.IllegalStateError):
                await self._consumer.commit(moved)
                self._committed |= moved

    async def _send(self, job_ids: Iterable[bytes]) -> None:
        sending = [await self._producer.send(self._topic, job_id, key=job_id) for job_id in job_ids]
        await asyncio.gather(*sending)


def parse_servers(given: str) -> ServerUrl:
    """Providers put a listener's protocol, or a scheme of their own, before each server."""
    servers = re.sub(r"\s", "", given)
    prefix, separator, _ = servers.partition("://")
    scheme = _SCHEMES.get(prefix.lower(), prefix) if separator else "kafka"
    bare = re.sub(rf"(?i)(^|,){re.escape(prefix)}://", r"\1", servers)
    return ServerUrl(f"{scheme}://{bare}", "queue")


def cluster_options(url: ServerUrl) -> dict[str, Any]:
    url.expect(("kafka", "kafkas"), (*TLS_OPTIONS, "sasl_mechanism"))
    if url.path or not all(host for host, _ in url.addresses):
        raise url.fault("must be HOST:PORT,… or kafka://USER:PASSWORD@HOST:PORT,…")
    mechanism = url.options.get("sasl_mechanism", "PLAIN").upper()
    if mechanism not in _MECHANISMS:
        raise url.fault(f"has a sasl_mechanism that is not one of {', '.join(_MECHANISMS)}")
    tls = url.tls_context("verify-full" if url.scheme == "kafkas" else "disable")
    return {
        "bootstrap_servers": url.hosts.split(","),
        "client_id": "auwai",
        "request_timeout_ms": _REQUEST_SECONDS * 1000,
        "security_protocol": ("SASL_" if url.user else "") + ("SSL" if tls else "PLAINTEXT"),
        "ssl_context": tls,
        "sasl_mechanism": mechanism,
        "sasl_plain_username": url.user or None,
        "sasl_plain_password": url.password or None,
    }


async def _greet(url: ServerUrl, cluster: dict[str, Any]) -> None:
    """Fail with the cause if no server lets us in. The clients say only "unable to bootstrap"."""
    options = {name: value for name, value in cluster.items() if name != "bootstrap_servers"}
    for place, (host, port) in enumerate(url.addresses, start=1):
        try:
            (await create_conn(host, port or 9092, **options)).close()
            return
        except (errors.KafkaError, OSError):
            if place == len(url.addresses):
                raise


async def _ensure_topic(admin: AIOKafkaAdminClient, topic: str) -> None:
    if topic in await admin.list_topics():
        return
    copies = min(3, len((await admin.describe_cluster())["brokers"]))
    for settings in _TOPIC_SETTINGS:
        answer = await admin.create_topics([NewTopic(topic, _PARTITIONS, copies, None, settings)])
        _, code, *reason = answer.topic_errors[0]
        if (error := errors.for_code(code)) in (errors.NoError, errors.TopicAlreadyExistsError):
            return
        refusal = " ".join(filter(None, [f"cannot create the topic {topic}:", *reason])).rstrip(":")
        if error not in _FORBIDDEN or not settings:
            raise error(refusal)
        log.warning("%s; trying with fewer settings", refusal)


async def _join(consumer: AIOKafkaConsumer, topic: str) -> None:
    """A killed replica holds up its group. The join then goes on while jobs are claimed by scan."""
    consumer.subscribe([topic])
    deadline = time.monotonic() + _PROMPT_JOIN_SECONDS
    while not consumer.assignment() and time.monotonic() < deadline:
        await asyncio.sleep(0.05)


async def _stop_consumer(consumer: AIOKafkaConsumer) -> None:
    """Without a broker, its stop may stall, or raise CancelledError and leave connections open."""
    stopping = asyncio.create_task(consumer.stop())
    await asyncio.wait([stopping], timeout=2)
    stopping.cancel()
    await asyncio.gather(stopping, return_exceptions=True)
    await consumer._client.close()


def open_queue(address: QueueAddress, database: Database) -> AbstractAsyncContextManager[JobQueue]:
    url = parse_servers(address.url)
    cluster, topic = cluster_options(url), f"{address.name}.jobs"

    @asynccontextmanager
    async def connect() -> AsyncIterator[Link]:
        await _greet(url, cluster)
        async with AsyncExitStack() as stack:
            admin = AIOKafkaAdminClient(**cluster)
            try:
                await admin.start()
                await _ensure_topic(admin, topic)
            finally:
                await admin.close()
            # Not idempotent: a duplicate does no harm, and such a producer never gives up or stops.
            producer = AIOKafkaProducer(**cluster, acks="all")
            stack.push_async_callback(producer.stop)
            await producer.start()
            consumer = AIOKafkaConsumer(
                **cluster | {"request_timeout_ms": _JOIN_SECONDS * 1000},
                group_id=topic,
                enable_auto_commit=False,
                auto_offset_reset="earliest",
                heartbeat_interval_ms=1000,
                session_timeout_ms=_SESSION_SECONDS * 1000,
            )
            stack.push_async_callback(_stop_consumer, consumer)
            await consumer.start()
            await _join(consumer, topic)
            yield KafkaLink(topic, producer, consumer)

    return open_brokered("kafka", url.masked, connect, database)
