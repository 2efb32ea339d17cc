"""The `redis` queue. The jobs live in Redis alone."""

from auwai_adapters.queues.redis.connecting import open_queue

__all__ = ["open_queue"]
