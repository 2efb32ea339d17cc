"""The handlers of the job routes."""

import asyncio
from functools import partial

from pydantic import TypeAdapter

from auwai_adapters.database import Database
from auwai_adapters.database.migrations import stored_version
from auwai_adapters.queues import JobFilter, JobQueue, JobRecord
from auwai_adapters.queues.queue import Transition
from auwai_jobs.claiming import Claims
from auwai_jobs.metrics import JobMetrics
from auwai_jobs.records import new_record, shown
from auwai_protocol import leases, routes
from auwai_protocol.errors import ApiError
from auwai_protocol.jobs import (
    ClaimJob,
    CompleteJob,
    CreatedJobs,
    CreateJobs,
    Heartbeat,
    HeldJob,
    JobCounts,
    JobCountsQuery,
    Jobs,
    JobsQuery,
    MaybeJob,
    NamedJob,
    OneJob,
)
from auwai_protocol.paging import Serial, read_cursor, write_cursor
from auwai_protocol.routes import Caller, Nothing, PartHealth
from auwai_runtime.part import LocalPart

_CURSOR: TypeAdapter[int] = TypeAdapter(Serial)


def jobs_part(database: Database, queue: JobQueue, stopping: asyncio.Event) -> LocalPart:
    part = LocalPart("jobs")
    database.on_commit.append(part.commit_sizes.observe)
    metrics = JobMetrics(queue, part.metrics)
    part.before_report.append(metrics.refresh)
    claims = Claims(queue, stopping)

    async def create(_: Caller, request: CreateJobs) -> CreatedJobs:
        stored = await queue.create([new_record(request.repo_id, j) for j in request.new_jobs()])
        jobs = [shown(record) for record in stored]
        return CreatedJobs(job=jobs[0]) if request.jobs is None else CreatedJobs(jobs=jobs)

    async def page(caller: Caller, query: JobsQuery) -> Jobs:
        wanted = JobFilter(caller.scope(query.repo_id), query.kind, query.plan_id, query.status)
        after = read_cursor(_CURSOR, query.cursor) if query.cursor else 0
        found = await queue.page(wanted, after, query.limit + 1)
        listed, beyond = found[: query.limit], found[query.limit :]
        return Jobs(
            jobs=[shown(record) for _, record in listed],
            next_cursor=write_cursor(_CURSOR, listed[-1][0]) if beyond else None,
        )

    async def count(caller: Caller, query: JobCountsQuery) -> JobCounts:
        return JobCounts(counts=await queue.count(caller.scope(query.repo_id), query.plan_id))

    async def get(caller: Caller, request: NamedJob) -> OneJob:
        job = _found(await queue.get(request.job_id))
        caller.require(job.repo_id)
        return OneJob(job=shown(job))

    async def claim(caller: Caller, request: ClaimJob) -> MaybeJob:
        claimed = await claims.claim(caller, request)
        if claimed is None:
            return MaybeJob(job=None)
        metrics.count_claim(claimed.path, is_takeover=claimed.was == "leased")
        return MaybeJob(job=shown(claimed.job, with_token=True))

    async def update(caller: Caller, request: NamedJob, change: Transition) -> OneJob:
        def permitted_change(job: JobRecord, now: int) -> JobRecord:
            caller.require(job.repo_id)
            return change(job, now)

        job = _found(await queue.update(request.job_id, permitted_change))
        return OneJob(job=shown(job))

    async def complete(caller: Caller, request: CompleteJob) -> OneJob:
        change = partial(leases.complete, request.lease_token, request.status, request.result)
        return await update(caller, request, change)

    async def heartbeat(caller: Caller, request: Heartbeat) -> OneJob:
        change = partial(leases.heartbeat, request.lease_token, request.lease_seconds)
        return await update(caller, request, change)

    async def release(caller: Caller, request: HeldJob) -> OneJob:
        return await update(caller, request, partial(leases.release, request.lease_token))

    async def health(_: Caller, __: Nothing) -> PartHealth:
        return PartHealth(
            schema_version=await database.read(stored_version),
            database=database.name,
            queue=queue.name,
            trouble=await queue.trouble(),
        )

    part.add(routes.CREATE_JOBS, create)
    part.add(routes.LIST_JOBS, page)
    part.add(routes.COUNT_JOBS, count)
    part.add(routes.GET_JOB, get)
    part.add(routes.CLAIM_JOB, claim)
    part.add(routes.COMPLETE_JOB, complete)
    part.add(routes.HEARTBEAT, heartbeat)
    part.add(routes.RELEASE_JOB, release)
    part.add(routes.RETRY_JOB, lambda who, it: update(who, it, leases.retry))
    part.add(routes.CANCEL_JOB, lambda who, it: update(who, it, leases.cancel))
    part.add(routes.PART_HEALTH, health)
    return part


def _found(job: JobRecord | None) -> JobRecord:
    if job is None:
        raise ApiError("not_found", "no job has that id")
    return job
