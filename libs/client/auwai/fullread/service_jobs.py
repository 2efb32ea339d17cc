"""Jobs leased from the service, for a team."""

from collections.abc import Sequence
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from auwai.advice import Step
from auwai.errors import AuwaiError, Refused
from auwai.fullread.job_store import JOB_KIND, Assignment, Job
from auwai.indexing.versions import FORMER_CHUNKER_VERSION
from auwai.ledger import former_chunks, outbox
from auwai.ledger.plans import Segment, StoredPlan
from auwai.sync.jobs import change_job, list_jobs
from auwai.sync.push import push
from auwai.sync.service import Service
from auwai.workspace import Workspace
from auwai_protocol import jobs as wire
from auwai_protocol import limits, routes
from auwai_protocol.leases import Outcome
from auwai_protocol.slices import slices
from auwai_protocol.terms import JobStatus

_ASSIGNMENT = TypeAdapter(Assignment)
_JOBS_PER_REQUEST = 200


class ServiceJobs:
    """The service as a `JobStore`."""

    remote = True

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._service = Service(workspace)

    def claim(
        self, worker: str, seconds: float, plan_id: str | None, skip: Sequence[str]
    ) -> tuple[Job, str] | None:
        if len(skip) > limits.JOBS_PER_REQUEST:
            return None
        request = wire.ClaimJob(
            worker=worker,
            repo_id=self._service.repo_id,
            kind=JOB_KIND,
            plan_id=plan_id,
            skip_jobs=list(skip),
            lease_seconds=seconds,
        )
        job = self._service.call(routes.CLAIM_JOB, request).job
        return (_job(job), job.lease_token or "") if job else None

    def renew(self, job_id: str, token: str, seconds: float) -> None:
        request = wire.Heartbeat(job_id=job_id, lease_token=token, lease_seconds=seconds)
        self._service.call(routes.HEARTBEAT, request)

    def release(self, job_id: str, token: str) -> None:
        self._service.call(routes.RELEASE_JOB, wire.HeldJob(job_id=job_id, lease_token=token))

    def publish(self) -> None:
        push(self._workspace, self._service)

    def complete(self, job_id: str, token: str, outcome: Outcome, result: dict[str, str]) -> Job:
        self.publish()
        if outbox.holds(self._workspace.ledger, "finding", result["finding_id"]):
            raise AuwaiError("the service rejected the summary; see ", Step.of("sync_status"))
        request = wire.CompleteJob(job_id=job_id, lease_token=token, status=outcome, result=result)
        return _job(self._service.call(routes.COMPLETE_JOB, request).job)

    def retry(self, job_id: str) -> None:
        self._change(job_id, "retry")

    def jobs(self, plan_id: str | None, status: JobStatus | None = None) -> list[Job]:
        found = list_jobs(self._service, status, JOB_KIND, plan_id)
        listed = map(_job, sorted(found, key=lambda job: job.created_at))  # a merge appends jobs
        planned = [(job, job.payload.plan_id) for job in listed if job.payload]
        wanted = [plan for job, plan in planned if job.status != "cancelled"]
        latest = (wanted or [plan for _, plan in planned])[-1:]
        return [job for job, plan in planned if plan in latest]

    def _assignment(self, plan: StoredPlan, segment: Segment) -> Assignment:
        """It names the oldest chunker version that has its chunks, whose workers may take it."""
        task = Assignment.of(plan, segment)
        if former_chunks.were_cut_so(self._workspace.ledger, segment.chunk_ids):
            return task._replace(chunker_version=FORMER_CHUNKER_VERSION)
        return task

    def offer(self, plan: StoredPlan) -> list[Job]:
        """One job for each segment. Those that exist are kept, and queued again if cancelled."""
        new = [
            wire.NewJob(
                kind=JOB_KIND,
                payload=self._assignment(plan, segment)._asdict(),
                dedupe_key=f"{plan.plan_id}:{segment.segment}",
            )
            for segment in plan.segments
        ]
        jobs = (job for batch in slices(new, _JOBS_PER_REQUEST) for job in self._create(batch))
        return [
            _job(change_job(self._service, job.job_id, "retry"))
            if job.status == "cancelled"
            else job
            for job in jobs
        ]

    def queued_for_other_plans(self, plan: StoredPlan) -> list[Job]:
        queued = map(_job, list_jobs(self._service, kind=JOB_KIND, status="queued"))
        return [job for job in queued if job.payload and job.payload.plan_id != plan.plan_id]

    def cancel(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            self._change(job.job_id, "cancel")

    def _change(self, job_id: str, change: Literal["retry", "cancel"]) -> None:
        try:
            change_job(self._service, job_id, change)
        except Refused as refusal:
            if refusal.code != "conflict":  # a worker has got there first
                raise

    def _create(self, batch: list[wire.NewJob]) -> list[Job]:
        request = wire.CreateJobs(repo_id=self._service.repo_id, jobs=batch)
        try:
            return list(map(_job, self._service.call(routes.CREATE_JOBS, request).jobs or []))
        except Refused as refusal:
            if refusal.code != "too_large" or len(batch) == 1:
                raise
        half = len(batch) // 2
        return self._create(batch[:half]) + self._create(batch[half:])


def _job(job: wire.Job) -> Job:
    fields = {name: getattr(job, name) for name in Job._fields}
    try:
        # By name, so that a key which a later release adds does no harm.
        payload = _ASSIGNMENT.validate_python([job.payload[name] for name in Assignment._fields])
    except (ValidationError, LookupError, TypeError):
        payload = None
    return Job(**fields)._replace(payload=payload)
