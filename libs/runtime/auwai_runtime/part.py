"""A part of the service behind the gateway (ingest or jobs), and the two ways to reach it.

In one process the gateway calls a `LocalPart` directly. In three, `internal.py` puts the same
`LocalPart` behind HTTP.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from prometheus_client import CollectorRegistry, Histogram, generate_latest

from auwai_protocol.errors import ApiError
from auwai_protocol.fields import Model
from auwai_protocol.routes import (
    PART_HEALTH,
    PART_METRICS,
    Answer,
    Caller,
    Nothing,
    PartHealth,
    PartMetrics,
    Request,
    Route,
)
from auwai_runtime.http import encode

_PROBE = Caller(principal="probe", repos=None)
_PROBE_SECONDS = 4


class Part(Protocol):
    """Ingest or jobs as the gateway calls it, in this process or in another."""

    name: str

    async def call(self, route: Route[Any, Any], caller: Caller, request: Model) -> bytes:
        """The route's answer as JSON. Raises `ApiError`."""


class LocalPart:
    """Ingest or jobs in this process: a handler for each route, and its metrics."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.handlers: dict[Route[Any, Any], Callable[[Caller, Any], Awaitable[Model]]] = {}
        self.metrics = CollectorRegistry()
        self.before_report: list[Callable[[], Awaitable[None]]] = []  # they set gauges
        self.commit_sizes = Histogram(
            f"auwai_{name}_commit_batch_size",
            "Requests that shared one commit.",
            buckets=[2**power for power in range(11)],
            registry=self.metrics,
        )
        self.add(PART_METRICS, self._report_metrics)

    async def _report_metrics(self, _: Caller, __: Nothing) -> PartMetrics:
        for refresh in self.before_report:
            await refresh()
        return PartMetrics(text=generate_latest(self.metrics).decode())

    def add(
        self, route: Route[Request, Answer], handler: Callable[[Caller, Request], Awaitable[Answer]]
    ) -> None:
        self.handlers[route] = handler

    async def call(self, route: Route[Any, Any], caller: Caller, request: Model) -> bytes:
        return encode(await self.handlers[route](caller, request))


async def probe(part: Part, route: Route[Nothing, Answer]) -> Answer:
    try:
        async with asyncio.timeout(_PROBE_SECONDS):
            return route.answer.model_validate_json(await part.call(route, _PROBE, Nothing()))
    except TimeoutError:
        raise ApiError("unavailable", f"{part.name} did not answer in time") from None


async def health_of(part: Part) -> PartHealth:
    return await probe(part, PART_HEALTH)
