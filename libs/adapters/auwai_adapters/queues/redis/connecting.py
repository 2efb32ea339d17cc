"""From a URL to a queue on a Redis that has been checked."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from redis.asyncio import BlockingConnectionPool, Connection, Redis, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError, RedisError

from auwai_adapters.causes import cause_of
from auwai_adapters.database import Database
from auwai_adapters.queues.queue import JobQueue, QueueAddress
from auwai_adapters.queues.redis.store import RedisQueue
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl
from auwai_protocol.errors import StoreUnreachable

_CONNECTIONS = 32
_CALL_SECONDS = 10

log = logging.getLogger(__name__)


def _pool(url: ServerUrl) -> BlockingConnectionPool:
    url.expect(("redis", "rediss"), TLS_OPTIONS)
    if url.path and not url.path.isdecimal():
        raise url.fault("must end with a database's number, or with the port")
    host, port = url.only_address(default_port=6379)
    tls = url.tls_context("verify-full" if url.scheme == "rediss" else "disable")
    transport: dict[str, Any] = {"connection_class": Connection}
    if tls:  # redis-py takes no context, only what to make one from
        transport = {
            "connection_class": SSLConnection,
            "ssl_cert_reqs": tls.verify_mode,
            "ssl_check_hostname": tls.check_hostname,
            "ssl_ca_certs": url.options.get("sslrootcert"),
            "ssl_certfile": url.options.get("sslcert"),
            "ssl_keyfile": url.options.get("sslkey"),
        }
    return BlockingConnectionPool(
        max_connections=_CONNECTIONS,
        timeout=_CALL_SECONDS,
        host=host,
        port=port,
        db=int(url.path or 0),
        username=url.user or None,
        password=url.password or None,
        decode_responses=True,
        socket_timeout=_CALL_SECONDS,
        retry=Retry(NoBackoff(), 0),  # a call whose answer is lost may have run: the caller decides
        **transport,
    )


async def _warn_of_loss(redis: Redis) -> None:
    with suppress(NoPermissionError):
        about = await redis.info()
        if about.get("maxmemory_policy", "noeviction") != "noeviction":
            log.warning("Redis may evict jobs; set its maxmemory-policy to noeviction")
        if not about.get("aof_enabled", True):
            log.warning("Redis will forget recent jobs if it crashes; set its appendonly to yes")


@asynccontextmanager
async def open_queue(address: QueueAddress, _: Database) -> AsyncIterator[JobQueue]:
    url = ServerUrl(address.url, "queue")
    async with Redis.from_pool(_pool(url)) as redis:
        try:
            await redis.ping()
            await _warn_of_loss(redis)
        except RedisError as error:
            raise StoreUnreachable(
                f"cannot use the queue {url.masked}: {cause_of(error)}"
            ) from None
        yield RedisQueue(redis, address.name)
