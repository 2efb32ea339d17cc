"""What the gateway measures."""

import time
from collections.abc import Iterator

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from auwai_protocol.fields import masked
from auwai_runtime.logs import CALLER_LEFT, route_of

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 35)


class _Redactions(Collector):
    def collect(self) -> Iterator[CounterMetricFamily]:
        about = "Secrets that reached the gateway and were masked there."
        yield CounterMetricFamily("auwai_redactions", about, value=masked.count)


def measuring(registry: CollectorRegistry) -> Middleware:
    registry.register(_Redactions())
    latency = Histogram(
        "auwai_request_seconds",
        "Time to answer a request. A claim's includes its wait.",
        ["route", "status"],
        buckets=_SECONDS,
        registry=registry,
    )

    @web.middleware
    async def measured(request: web.Request, handler: Handler) -> web.StreamResponse:
        started, status = time.perf_counter(), CALLER_LEFT
        try:
            response = await handler(request)
            status = response.status
            return response
        finally:
            latency.labels(route_of(request), status).observe(time.perf_counter() - started)

    return measured
