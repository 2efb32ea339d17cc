"""`Auwai.jobs`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, get_args

from auwai.advice import Argument
from auwai.api.context import CallContext
from auwai.arguments import bounded, one_of
from auwai_protocol import limits
from auwai_protocol.terms import JobStatus

if TYPE_CHECKING:
    from auwai_protocol.jobs import Job


class Jobs:
    """The calls on the team's jobs, of any kind."""

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def list(self, *, status: JobStatus | None = None, kind: str | None = None) -> list[Job]:
        """List this repository's jobs, oldest first."""
        from auwai.sync.jobs import list_jobs
        from auwai.sync.service import Service

        status = None if status is None else one_of("status", status, get_args(JobStatus))
        kind = bounded(Argument("kind"), kind, limits.KIND_CHARS) if kind else None
        with self._context.workspace(refresh=False) as work:
            return list_jobs(Service(work), status, kind)

    def retry(self, job_id: str) -> Job:
        """Queue a failed or cancelled job again."""
        return self._change(job_id, "retry")

    def cancel(self, job_id: str) -> Job:
        """Cancel a job that has not ended. Its worker loses the lease."""
        return self._change(job_id, "cancel")

    def _change(self, job_id: str, change: Literal["retry", "cancel"]) -> Job:
        from auwai.sync.jobs import change_job
        from auwai.sync.service import Service

        job_id = bounded("the job's id", job_id, limits.ID_CHARS)
        with self._context.workspace(refresh=False) as work:
            return change_job(Service(work), job_id, change)
