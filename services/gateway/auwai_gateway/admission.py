"""Syncs wait their turn as bytes. Parsed, one takes seven times the memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from auwai_protocol import limits
from auwai_protocol.errors import Overloaded

AT_ONCE = 256  # enough for one commit that is under way and one that is next


class Admission:
    """Lets a few requests in at a time, in the order of their arrival."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)
        self._present = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._present >= limits.WAITING_REQUESTS:
            raise Overloaded
        self._present += 1
        try:
            async with self._places:
                yield
        finally:
            self._present -= 1
