"""Job queues, chosen by name. A queue's module is imported only when its name is asked for."""

from contextlib import AbstractAsyncContextManager
from importlib import import_module

from auwai_adapters.database import Database
from auwai_adapters.queues.queue import Claimed, JobFilter, JobQueue, JobRecord, QueueAddress
from auwai_protocol.errors import SetupError

__all__ = [
    "Claimed",
    "JobFilter",
    "JobQueue",
    "JobRecord",
    "QueueAddress",
    "open_queue",
    "require_known_queue",
]

_MODULES = {name: f"{__name__}.{name}" for name in ("db", "redis", "rabbitmq", "kafka")}


def require_known_queue(kind: str) -> None:
    if kind not in _MODULES:
        raise SetupError(f"the queue must be one of: {', '.join(_MODULES)}")


def open_queue(address: QueueAddress, database: Database) -> AbstractAsyncContextManager[JobQueue]:
    require_known_queue(address.kind)
    module = import_module(_MODULES[address.kind])
    opened: AbstractAsyncContextManager[JobQueue] = module.open_queue(address, database)
    return opened
