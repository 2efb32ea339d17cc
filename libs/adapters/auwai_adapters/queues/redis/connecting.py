"""From a URL to a queue on a Redis that has been checked, and is the primary."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Any

from redis.asyncio import BlockingConnectionPool, Connection, Redis, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError, ReadOnlyError, RedisError, ResponseError

from auwai_adapters.causes import cause_of
from auwai_adapters.database import Database
from auwai_adapters.queues.queue import JobQueue, QueueAddress
from auwai_adapters.queues.redis import layout
from auwai_adapters.queues.redis.sentinel import SentinelPool, Sentinels
from auwai_adapters.queues.redis.store import RedisQueue
from auwai_adapters.urls import TLS_OPTIONS, ServerUrl
from auwai_protocol.errors import StoreUnreachable

_CONNECTIONS = 32
_CALL_SECONDS = 10
_SENTINEL_SECONDS = 2  # after which the next one is asked
_SCHEMES = ("redis", "rediss", "valkey", "valkeys", "redis+sentinel", "rediss+sentinel")
_OPTIONS = (*TLS_OPTIONS, "ssl_cert_reqs", "sentinel_username", "sentinel_password")

log = logging.getLogger(__name__)


def _pool(url: ServerUrl, queue_name: str) -> BlockingConnectionPool:
    url.expect(_SCHEMES, _OPTIONS)
    has_sentinels = url.scheme.endswith("+sentinel")
    primary, _, database = url.path.partition("/") if has_sentinels else ("", "", url.path)
    if database and not database.isdecimal():
        raise url.fault("must end with a database's number, or with the port")
    tls = _tls_options(url)
    options: dict[str, Any] = {
        "max_connections": _CONNECTIONS,
        "timeout": _CALL_SECONDS,
        "db": int(database or 0),
        "username": url.user or None,
        "password": url.password or None,
        "decode_responses": True,
        "socket_timeout": _CALL_SECONDS,
        "retry": Retry(NoBackoff(), 0),  # a call whose answer is lost may have run
        "redis_connect_func": _greeting(layout.key(queue_name, "probe")),
        **tls,
    }
    if not has_sentinels:
        host, port = url.only_address(default_port=6379)
        kind = SSLConnection if tls else Connection
        return BlockingConnectionPool(host=host, port=port, connection_class=kind, **options)
    if not primary:
        raise url.fault(f"must name the Sentinels' primary: {url.scheme}://HOST,HOST/NAME")
    asking = {
        "username": url.options.get("sentinel_username"),
        "password": url.options.get("sentinel_password"),
        "socket_timeout": _SENTINEL_SECONDS,
        "ssl": bool(tls),
        **tls,
    }
    sentinels = Sentinels(url.all_addresses(default_port=26379), sentinel_kwargs=asking)
    return SentinelPool(primary, sentinels, ssl=bool(tls), **options)  # type: ignore[no-untyped-call]


def _tls_options(url: ServerUrl) -> dict[str, Any]:
    """redis-py takes no context, only what to make one from."""
    is_secure = url.scheme.startswith(("rediss", "valkeys"))
    trusts_any = url.options.get("ssl_cert_reqs", "").lower() in ("none", "cert_none")
    tls = url.tls_context(("require" if trusts_any else "verify-full") if is_secure else "disable")
    if tls is None:
        return {}
    return {
        "ssl_cert_reqs": tls.verify_mode,
        "ssl_check_hostname": tls.check_hostname,
        "ssl_ca_certs": url.options.get("sslrootcert"),
        "ssl_certfile": url.options.get("sslcert"),
        "ssl_keyfile": url.options.get("sslkey"),
    }


def _greeting(probe: str) -> Callable[[Connection], Awaitable[None]]:
    """Refuses a replica, whose jobs may be stale. `ROLE` would need an administrator's rights."""

    async def greet(connection: Connection) -> None:
        await connection.on_connect()
        await connection.send_command("DEL", probe)
        try:
            await connection.read_response()
        except ReadOnlyError:
            raise
        except ResponseError:  # a primary that cannot write just now can still be read
            pass

    return greet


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
    pool = _pool(url, address.name)
    following = pool.following() if isinstance(pool, SentinelPool) else nullcontext()
    async with Redis.from_pool(pool) as redis, following:
        try:
            await redis.ping()
            await _warn_of_loss(redis)
        except RedisError as error:
            raise StoreUnreachable(
                f"cannot use the queue {url.masked}: {cause_of(error)}"
            ) from None
        yield RedisQueue(redis, address.name)
