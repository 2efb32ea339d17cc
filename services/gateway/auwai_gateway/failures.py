"""Slowing down whoever keeps failing to sign in.

Only a failure is ever counted or held, so no good token waits for a neighbour's bad ones.
"""

import asyncio
import logging
import math
import time
from collections import Counter

from auwai_protocol.errors import ApiError
from auwai_runtime.http import TooManyFailures

_PER_MINUTE = 60  # wrong tokens from one address, and tries of each
_ADDRESSES = 1000  # counted in one minute; any further ones share one count
_HOLD_SECONDS = 1

log = logging.getLogger(__name__)


class Failures:
    """This minute's wrong tokens and codes, by the address that they came from.

    A client that repeats one stale token uses up only that token's tries.
    """

    def __init__(self) -> None:
        self._since = -math.inf  # a minute starts with its first failure
        self._tries: dict[str, Counter[int]] = {}

    async def answer_to(self, refusal: ApiError, address: str, secret: bytes | str) -> ApiError:
        """The refusal itself, or past the limit a 429, after a pause."""
        if self.admits(address, secret):
            return refusal
        await asyncio.sleep(_HOLD_SECONDS)
        return TooManyFailures(f"{refusal.message}; too many sign-ins from here have failed")

    def admits(self, address: str, secret: bytes | str) -> bool:
        """Count a failure, and say whether it is within the limit."""
        if time.monotonic() - self._since > 60:
            self._since, self._tries = time.monotonic(), {}
        if address not in self._tries and len(self._tries) >= _ADDRESSES:
            address = "other addresses"
        tries, key = self._tries.setdefault(address, Counter()), hash(secret)
        if key not in tries and len(tries) >= _PER_MINUTE:
            return False
        tries[key] += 1
        if tries[key] == _PER_MINUTE or (tries[key] == 1 and len(tries) == _PER_MINUTE):
            log.warning("%d sign-ins from %s have failed within a minute", _PER_MINUTE, address)
        return tries[key] <= _PER_MINUTE
