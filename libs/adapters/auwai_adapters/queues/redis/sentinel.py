"""A pool of connections to whichever Redis the Sentinels name as the primary."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from redis.asyncio import BlockingConnectionPool
from redis.asyncio.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool
from redis.exceptions import RedisError

_ASKING_SECONDS = 1


class Sentinels(Sentinel):
    """Says in one line why no primary was found."""

    async def discover_master(self, service_name: str) -> Any:
        with suppress(MasterNotFoundError):
            return await super().discover_master(service_name)
        await self.sentinels[0].sentinel_masters()  # fails with the cause, if it cannot be asked
        raise MasterNotFoundError(f"its Sentinels know no working primary named {service_name}")


class SentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    """redis-py's own pool for Sentinel fails a call when all its connections are in use."""

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Keep asking, and drop the connections once the answer changes.

        A former primary takes writes, and loses them, until the Sentinels have told it.
        """

        async def follow() -> None:
            while True:
                await asyncio.sleep(_ASKING_SECONDS)
                with suppress(RedisError):
                    await self.get_master_address()  # type: ignore[no-untyped-call]

        async with self.sentinel_manager:
            follower = asyncio.create_task(follow())
            try:
                yield
            finally:
                follower.cancel()
                await asyncio.wait([follower], timeout=_ASKING_SECONDS)
