"""What a queue provides: it stores jobs, picks the next one, and changes each atomically.

What a lease or a completion means is in `auwai_protocol.leases`. The jobs service passes those
rules in as pure functions, so every queue behaves alike.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from auwai_protocol.leases import JobRecord as JobRecord
from auwai_protocol.terms import JobStatus


class QueueAddress(NamedTuple):
    """Which kind of queue to open, on which server, and the prefix of its names there."""

    kind: str
    url: str
    name: str


STATE_FIELDS = JobRecord._fields[JobRecord._fields.index("status") :]  # the ones that change


class Claimed(NamedTuple):
    """A job that was just leased, with its status before and how it was found."""

    job: JobRecord
    was: JobStatus
    path: Literal["broker", "scan"]  # whether a broker had delivered the job's message


class JobFilter(NamedTuple):
    """Which jobs a listing or a claim may take. A field that is None admits all."""

    repos: tuple[str, ...] | None  # None for all
    kind: str | None = None
    plan_id: str | None = None
    status: JobStatus | None = None
    skip_jobs: frozenset[str] = frozenset()


# From a job and the store's time to the job's next state. It raises `ApiError` to refuse.
Transition = Callable[[JobRecord, int], JobRecord]


class ArrivalSignal:
    """Wakes waiting claims when this replica learns that a job was queued.

    Take `next` before looking for work and wait on it after, and no arrival is missed.
    """

    def __init__(self) -> None:
        self.next = asyncio.Event()

    def notify(self) -> None:
        self.next.set()
        self.next = asyncio.Event()


class JobQueue(ABC):
    """A store of jobs. Its methods raise `ApiError("unavailable")` while it is down."""

    name: str

    def __init__(self) -> None:
        self.arrivals = ArrivalSignal()

    @abstractmethod
    async def trouble(self) -> str | None:
        """What is wrong, if the queue is working round a fault."""

    @abstractmethod
    async def create(self, jobs: Sequence[JobRecord]) -> list[JobRecord]:
        """Store the jobs whose ids are new, and return what is stored under each id.

        A job without times gets the store's.
        """

    @abstractmethod
    async def get(self, job_id: str) -> JobRecord | None: ...

    @abstractmethod
    async def page(self, wanted: JobFilter, after: int, limit: int) -> list[tuple[int, JobRecord]]:
        """Jobs, oldest first, each with the number that `after` takes to go on from it."""

    @abstractmethod
    async def claim(self, wanted: JobFilter, lease: Transition) -> Claimed | None:
        """Apply `lease` to the available job of highest priority, and then greatest age."""

    @abstractmethod
    async def update(self, job_id: str, change: Transition) -> JobRecord | None:
        """Apply `change` to the job, if there is one."""

    @abstractmethod
    async def delete(self, jobs: Sequence[JobRecord]) -> int:
        """Delete the given jobs that have ended, and return how many they were."""

    @abstractmethod
    async def count(
        self, repos: tuple[str, ...] | None, plan_id: str | None
    ) -> dict[JobStatus, int]:
        """How many jobs have each status."""

    @abstractmethod
    async def depth(self) -> dict[JobStatus, int]:
        """How many jobs are queued, and how many leased."""
