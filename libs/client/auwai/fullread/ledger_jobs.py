"""Jobs leased from the ledger, for agents that share a checkout."""

import json
from collections.abc import Callable, Sequence
from functools import partial

from auwai.advice import Argument, Step
from auwai.errors import NotFound, Refused
from auwai.fullread.job_store import JOB_KIND, Assignment, Job
from auwai.ledger import now, plans
from auwai.ledger.plans import SegmentJob, StoredPlan
from auwai.workspace import Workspace
from auwai_protocol import leases
from auwai_protocol.errors import ApiError
from auwai_protocol.leases import JobRecord, Outcome
from auwai_protocol.terms import JobStatus, rfc3339


class LedgerJobs:
    """The ledger as a `JobStore`. It applies the same transitions as the service."""

    remote = False

    def __init__(self, workspace: Workspace) -> None:
        self._ledger = workspace.ledger
        self._repo_id = workspace.repo_id

    def claim(
        self, worker: str, seconds: float, plan_id: str | None, skip: Sequence[str]
    ) -> tuple[Job, str] | None:
        plan = self._plan(plan_id)
        with self._ledger.writing():
            if (free := plans.next_available(self._ledger, plan.plan_id, skip)) is None:
                return None
            held = self._change(free.job_id, partial(leases.lease, worker, seconds, None))
        return self._job(plan, held), held.lease_token or ""

    def renew(self, job_id: str, token: str, seconds: float) -> None:
        self._change(job_id, partial(leases.heartbeat, token, seconds))

    def release(self, job_id: str, token: str) -> None:
        self._change(job_id, partial(leases.release, token))

    def publish(self) -> None:
        pass

    def complete(self, job_id: str, token: str, outcome: Outcome, result: dict[str, str]) -> Job:
        ended = self._change(job_id, partial(leases.complete, token, outcome, result))
        return self._job(self._plan(ended.plan_id), ended)

    def retry(self, job_id: str) -> None:
        with self._ledger.writing():
            if plans.job(self._ledger, job_id).status == "failed":
                self._change(job_id, leases.retry)

    def jobs(self, plan_id: str | None, status: JobStatus | None = None) -> list[Job]:
        plan = self._plan(plan_id)
        states = plans.jobs(self._ledger, plan.plan_id)
        return [self._job(plan, state) for state in states if status in (None, state.status)]

    def _plan(self, plan_id: str | None) -> StoredPlan:
        plan = plans.get(self._ledger, plan_id or self._ledger.meta["latest_plan"])
        if plan is None:
            raise NotFound(
                f"this ledger has no {f'plan {plan_id}' if plan_id else 'plan'}; run ",
                *(Step.of("fullread plan"), ", or add ", Argument("remote"), " for the team's"),
            )
        return plan

    def _change(self, job_id: str, transition: Callable[[JobRecord, int], JobRecord]) -> SegmentJob:
        with self._ledger.writing():
            state = plans.job(self._ledger, job_id)
            try:
                job = transition(self._record(state), now())
            except ApiError as error:
                raise Refused.of(error.code, error.message) from None
            state = state._replace(
                status=job.status,
                attempts=job.attempts,
                worker=job.worker,
                lease_token=job.lease_token,
                lease_until=job.available_at if job.status == "leased" else 0,
                result=job.result,
            )
            plans.save_job(self._ledger, state)
        return state

    def _record(self, state: SegmentJob) -> JobRecord:
        return JobRecord(
            job_id=state.job_id,
            repo_id=self._repo_id,
            kind=JOB_KIND,
            plan_id=state.plan_id,
            dedupe_key=None,
            payload="null",
            priority=0,
            max_attempts=1,
            status=state.status,
            attempts=state.attempts,
            worker=state.worker,
            lease_token=state.lease_token,
            available_at=state.lease_until,
            result=state.result or "null",
        )

    def _job(self, plan: StoredPlan, state: SegmentJob) -> Job:
        return Job(
            job_id=state.job_id,
            repo_id=self._repo_id,
            kind=JOB_KIND,
            payload=Assignment.of(plan, plan.segments[state.position - 1]),
            status=state.status,
            priority=0,
            attempts=state.attempts,
            worker=state.worker,
            lease_until=rfc3339(state.lease_until) if state.status == "leased" else None,
            result=json.loads(state.result or "null"),
        )
