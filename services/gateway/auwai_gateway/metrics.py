"""What the gateway measures."""

from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from auwai_protocol.fields import masked
from auwai_runtime.logs import Observer

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 35)


class _Redactions(Collector):
    def collect(self) -> Iterator[CounterMetricFamily]:
        about = "Secrets that reached the gateway and were masked there."
        yield CounterMetricFamily("auwai_redactions", about, value=masked.count)


def measuring(registry: CollectorRegistry) -> Observer:
    registry.register(_Redactions())
    latency = Histogram(
        "auwai_request_seconds",
        "Time to answer a request. A claim's includes its wait.",
        ["route", "status"],
        buckets=_SECONDS,
        registry=registry,
    )

    labelled = cache(latency.labels)
    return lambda route, status, seconds: labelled(route, status).observe(seconds)
