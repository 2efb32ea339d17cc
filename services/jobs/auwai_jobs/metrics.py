"""What the jobs service measures. No label names a repository, as any reader may see them all."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge

from auwai_adapters.queues import JobQueue
from auwai_protocol.errors import ApiError


class JobMetrics:
    """The metrics of one jobs service."""

    def __init__(self, queue: JobQueue, registry: CollectorRegistry) -> None:
        self._queue = queue
        claims = Counter(
            "auwai_job_claims",
            "Jobs claimed, by whether a broker had delivered them or the store was scanned.",
            ["queue", "path"],
            registry=registry,
        )
        self._claims = cache(claims.labels)
        self._expired = Counter(
            "auwai_expired_leases", "Leases that ran out and were taken over.", registry=registry
        )
        self._depth = Gauge(
            "auwai_queue_depth", "Jobs that have not ended.", ["status"], registry=registry
        )

    def count_claim(self, path: str, *, is_takeover: bool) -> None:
        self._claims(self._queue.name, path).inc()
        if is_takeover:
            self._expired.inc()

    async def refresh(self) -> None:
        try:
            for status, count in (await self._queue.depth()).items():
                self._depth.labels(status).set(count)
        except ApiError:
            self._depth.clear()
