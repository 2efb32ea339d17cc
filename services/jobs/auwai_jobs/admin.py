"""What `auwai admin` does to jobs."""

from collections.abc import AsyncIterator
from contextlib import suppress

from auwai_adapters.queues import JobFilter, JobQueue, JobRecord
from auwai_jobs.records import job_id_of
from auwai_protocol import leases
from auwai_protocol.errors import ApiError

_JOBS_PER_PAGE = 200


async def pages(queue: JobQueue, wanted: JobFilter) -> AsyncIterator[list[JobRecord]]:
    after = 0
    while page := await queue.page(wanted, after, _JOBS_PER_PAGE):
        after = page[-1][0]
        yield [job for _, job in page]


async def prune_jobs(queue: JobQueue, before: int) -> tuple[int, set[str]]:
    """How many jobs that ended before then were deleted, and the plans that have jobs left."""
    deleted, open_plans = 0, set()
    async for jobs in pages(queue, JobFilter(None)):
        open_plans |= {job.plan_id for job in jobs if job.live and job.plan_id}
        deleted += await queue.delete([job for job in jobs if job.updated_at < before])
    return deleted, open_plans


async def purge_jobs(queue: JobQueue, repo_id: str) -> int:
    return sum([await _remove(queue, jobs) async for jobs in pages(queue, JobFilter((repo_id,)))])


async def move_jobs(queue: JobQueue, source: str, target: str) -> int:
    """A job's id is of its repository, so each gets a new one, and a lease has to run out."""
    moved = 0
    async for jobs in pages(queue, JobFilter((source,))):
        await queue.create(
            [
                job._replace(repo_id=target, job_id=job_id_of(target, job.dedupe_key or job.job_id))
                for job in jobs
            ]
        )
        moved += await _remove(queue, jobs)
    return moved


async def _remove(queue: JobQueue, jobs: list[JobRecord]) -> int:
    for job in jobs:
        if job.live:
            with suppress(ApiError):  # it has just ended
                await queue.update(job.job_id, leases.cancel)
    return await queue.delete(jobs)
