"""Jobs leased from the ledger, for agents that share a checkout."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from auwai.errors import NotFound, Refused
from auwai.fullread.board import JOB_KIND, Assignment, Job, Outcome
from auwai.fullread.plans import Plan, load_plan
from auwai.ledger import as_list, now
from auwai.workspace import Workspace
from auwai_protocol.terms import JobStatus, rfc3339


class _Row(NamedTuple):
    job_id: str
    plan_id: str
    position: int
    status: JobStatus
    attempts: int
    worker: str | None
    lease_token: str | None
    lease_until: int
    result: str | None

    def queued_again(self) -> "_Row":
        return self._replace(status="queued", worker=None, lease_token=None, lease_until=0)


class LocalBoard:
    remote = False

    def __init__(self, workspace: Workspace) -> None:
        self._ledger = workspace.ledger
        self._repo_id = workspace.repo_id

    def claim(
        self, worker: str, seconds: float, plan_id: str | None, skip: Sequence[str]
    ) -> tuple[Job, str] | None:
        plan, token = self._plan(plan_id), os.urandom(16).hex()
        with self._ledger.writing():
            available = self._rows(
                "plan_id = ? AND status IN ('queued', 'leased') AND lease_until <= ?"
                " AND job_id NOT IN (SELECT value FROM json_each(?))",
                *(plan.plan_id, now(), as_list(skip)),
            )
            if not available:
                return None
            row = available[0]
            attempts = row.attempts + (row.status == "queued")
            row = row._replace(status="leased", attempts=attempts, worker=worker, lease_token=token)
            return self._job(plan, self._save(row._replace(lease_until=_in(seconds)))), token

    def renew(self, job_id: str, token: str, seconds: float) -> None:
        with self._ledger.writing():
            self._save(self._held(job_id, token)._replace(lease_until=_in(seconds)))

    def release(self, job_id: str, token: str) -> None:
        with self._ledger.writing():
            row = self._held(job_id, token)
            self._save(row.queued_again()._replace(attempts=row.attempts - 1))

    def publish(self) -> None:
        pass

    def complete(self, job_id: str, token: str, outcome: Outcome, result: dict[str, str]) -> Job:
        with self._ledger.writing():
            row = self._held(job_id, token)
            if row.status == "leased":
                row = self._save(row._replace(status=outcome, result=json.dumps(result)))
        return self._job(self._plan(row.plan_id), row)

    def retry(self, job_id: str) -> None:
        with self._ledger.writing():
            for row in self._rows("job_id = ? AND status = 'failed'", job_id):
                self._save(row.queued_again())

    def jobs(self, plan_id: str | None, status: JobStatus | None = None) -> list[Job]:
        plan = self._plan(plan_id)
        rows = self._rows("plan_id = ?", plan.plan_id)
        return [self._job(plan, row) for row in rows if status in (None, row.status)]

    def _plan(self, plan_id: str | None) -> Plan:
        plan = load_plan(self._ledger, plan_id or self._ledger.meta["latest_plan"])
        if plan is None:
            raise NotFound(
                f"this ledger has no {f'plan {plan_id}' if plan_id else 'plan'}; "
                "run `auwai fullread plan`, or add --remote for the team's"
            )
        return plan

    def _rows(self, where: str, *values: object) -> list[_Row]:
        return self._ledger.select(_Row, f"FROM segments WHERE {where} ORDER BY position", *values)

    def _held(self, job_id: str, token: str) -> _Row:
        """A lease that has run out still holds until another worker claims the job."""
        for row in self._rows("job_id = ? AND lease_token = ?", job_id, token):
            return row
        raise Refused("lease_lost", "this lease no longer holds the job")

    def _save(self, row: _Row) -> _Row:
        changes = ", ".join(f"{name} = ?" for name in _Row._fields[3:])
        self._ledger.run(f"UPDATE segments SET {changes} WHERE job_id = ?", *row[3:], row.job_id)
        return row

    def _job(self, plan: Plan, row: _Row) -> Job:
        return Job(
            job_id=row.job_id,
            repo_id=self._repo_id,
            kind=JOB_KIND,
            payload=Assignment.of(plan, plan.segments[row.position - 1]),
            status=row.status,
            priority=0,
            attempts=row.attempts,
            worker=row.worker,
            lease_until=rfc3339(row.lease_until) if row.status == "leased" else None,
            result=json.loads(row.result or "null"),
        )


def _in(seconds: float) -> int:
    return now() + round(seconds * 1000)
