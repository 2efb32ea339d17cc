"""Requests for each principal, counted by the second."""

import time
from collections import Counter

from auwai_protocol.errors import ApiError


class RateLimit:
    """Refuses a principal's requests past its allowance for this second."""

    def __init__(self, per_second: int) -> None:
        self._per_second = per_second
        self._second = 0
        self._counts: Counter[str] = Counter()  # emptied each second, so it holds no one for long

    def admit(self, principal: str) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._counts = second, Counter()
        self._counts[principal] += 1
        if 0 < self._per_second < self._counts[principal]:
            message = f"this principal has made over {self._per_second:,} requests in a second"
            raise ApiError("rate_limited", message)
