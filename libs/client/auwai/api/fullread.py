"""`Auwai.fullread`."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from auwai import arguments
from auwai.advice import Argument, Wording
from auwai.api.context import CallContext
from auwai.api.pages import Pager
from auwai.arguments import bounded, storable
from auwai.errors import BadInput
from auwai.text.view import plain
from auwai_protocol import limits

if TYPE_CHECKING:
    from auwai.fullread.job_store import Job
    from auwai.fullread.plans import Plan
    from auwai.fullread.progress import PlanStatus
    from auwai.fullread.run import RunEstimate, RunReport
    from auwai.fullread.worker import Claimed, SegmentPage
    from auwai.reading.pages import Page

_WORKER_NAME_CHARS = limits.ID_CHARS - len(f"-{arguments.RUN_WORKERS.most}")


class Fullread:
    """The calls by which many agents read a whole repository between them.

    With `remote` they use the team's jobs, and otherwise this ledger's own.
    """

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def plan(
        self,
        *,
        context_window: int = arguments.CONTEXT_WINDOW.default,
        pack: str = "all",
        unread: bool = False,
        share: bool = False,
        jobs: bool = False,
        cancel_older: bool = False,
    ) -> Plan:
        """Cut the checkout into segments that each take half a context window.

        `share` publishes the plan. In team mode, `jobs` also creates a job for each segment.
        """
        from auwai.fullread.plans import Plan, make_plan
        from auwai.ledger import credit
        from auwai.text.fullread import older_jobs

        if cancel_older and not jobs:
            raise BadInput(Argument("cancel_older"), " goes with ", Argument("jobs"))
        window = arguments.CONTEXT_WINDOW.checked(context_window)
        pack, confirm = storable(Argument("pack"), pack), self._context.frontend.confirm
        with self._context.workspace() as work:
            if not (share or (jobs and work.config.is_team)):
                read = credit.every(work.ledger) if unread else []
                return Plan.of(make_plan(work, pack, window, read))
            from auwai.fullread.team_plans import offer_jobs, share_plan

            made = share_plan(work, pack, window, unread=unread)
            if not jobs:
                return Plan.of(made)
            return offer_jobs(
                work, made, lambda n: cancel_older or confirm(f"{older_jobs(n)} Cancel them?")
            )

    def claim(
        self,
        *,
        worker: str,
        remote: bool = False,
        lease_seconds: int = arguments.LEASE_SECONDS.default,
        plan: str | None = None,
    ) -> Claimed:
        """Lease a segment that this checkout can read. `job` is None if none is left."""
        from auwai.fullread.stores import open_jobs
        from auwai.fullread.worker import claim

        seconds, plan_id = arguments.LEASE_SECONDS.checked(lease_seconds), _plan_id(plan)
        with self._context.workspace() as work:
            return claim(work, open_jobs(work, remote), worker, seconds, plan_id)

    def read(
        self,
        job: str,
        *,
        worker: str | None = None,
        remote: bool = False,
        max_bytes: int = arguments.PAGE_BYTES.default,
    ) -> SegmentPage:
        """Get the segment's next page, and renew the lease. Repeat it while there is a `next`."""
        from auwai.fullread import worker as working
        from auwai.fullread.stores import open_jobs

        with self._context.workspace() as work:
            lease = working.find_lease(work, job, worker, remote=remote)
            lease = working.back_to_missed(work.ledger, lease)
            again = working.step_for("read", lease)
            pager = Pager(self._context, max_bytes, lambda _: again)
            delivery = working.next_page(work, open_jobs(work, remote), lease, pager.budget)
            pager.deliver(work, delivery.page, partial(working.credit, lease, delivery))
            return working.SegmentPage.of(delivery.page, lease)

    def done(
        self,
        job: str,
        *,
        summary: str,
        worker: str | None = None,
        remote: bool = False,
        failed: bool = False,
    ) -> Job:
        """Save the summary, and complete the job. Unless it `failed`, all of it must be read."""
        from auwai.fullread.stores import open_jobs
        from auwai.fullread.worker import find_lease, finish

        summary = storable(Argument("summary"), summary)
        with self._context.workspace() as work:
            lease = find_lease(work, job, worker, remote=remote)
            return finish(work, open_jobs(work, remote), lease, summary, failed=failed)

    def status(self, *, remote: bool = False, plan: str | None = None) -> PlanStatus:
        """Tell how far a plan has got. By default it is the latest."""
        from auwai.fullread.progress import PlanStatus, chosen_plan
        from auwai.fullread.stores import open_jobs

        plan_id, frontend = _plan_id(plan), self._context.frontend
        with self._context.workspace(refresh=False) as work:
            status = PlanStatus.of(*chosen_plan(open_jobs(work, remote), plan_id))
            if work.config.is_team and not remote:
                own = "These are this ledger's own jobs. For the team's, add "
                frontend.remark(frontend.wording.say(own, Argument("remote"), "."))
            return status

    def estimate(
        self,
        *,
        remote: bool = False,
        plan: str | None = None,
        prompt: str | None = None,
        retry_failed: bool = False,
        limit: int | None = None,
    ) -> RunEstimate:
        """Tell how many segments and tokens `run` would take on."""
        from auwai.fullread.run import Run

        plan_id, prompt, limit = _plan_id(plan), _prompt(prompt), _limit(limit)
        with self._context.workspace() as work:
            return Run(work, plan_id, remote).estimate(prompt, limit, with_failed=retry_failed)

    def run(
        self,
        command: str,
        *,
        remote: bool = False,
        plan: str | None = None,
        prompt: str | None = None,
        retry_failed: bool = False,
        limit: int | None = None,
        workers: int = arguments.RUN_WORKERS.default,
        worker: str | None = None,
        timeout: float = arguments.RUN_TIMEOUT.default,
        lease_seconds: int = arguments.RUN_LEASE_SECONDS.default,
        outage_seconds: int = arguments.RUN_OUTAGE_SECONDS.default,
        max_failures: int = arguments.RUN_MAX_FAILURES.default,
    ) -> RunReport:
        """Pipe each segment of a plan to a shell command, and keep its output as the summary."""
        from auwai.fullread.run import Run
        from auwai.fullread.run_state import RunOptions
        from auwai.text.fullread import RunProgress, estimate_view

        if not storable(Argument("command"), command).strip():
            raise BadInput(Argument("command"), " is empty")
        if "\0" in command:
            raise BadInput(Argument("command"), " must not hold a NUL character")
        plan_id, frontend = _plan_id(plan), self._context.frontend
        with self._context.workspace() as work:
            if worker is None:
                worker = (work.agent_id or f"run-{os.urandom(3).hex()}")[:_WORKER_NAME_CHARS]
            options = RunOptions(
                command=command,
                prompt=_prompt(prompt),
                render=_as_input,
                remote=remote,
                workers=arguments.RUN_WORKERS.checked(workers),
                name=bounded(Argument("worker"), worker, _WORKER_NAME_CHARS),
                lease_seconds=arguments.RUN_LEASE_SECONDS.checked(lease_seconds),
                timeout=arguments.RUN_TIMEOUT.checked(timeout) or None,
                outage_seconds=arguments.RUN_OUTAGE_SECONDS.checked(outage_seconds),
                max_failures=arguments.RUN_MAX_FAILURES.checked(max_failures),
                limit=_limit(limit),
                retry_failed=retry_failed,
            )
            run = Run(work, plan_id, remote)
            outlook = run.estimate(options.prompt, options.limit, with_failed=retry_failed)
            frontend.remark(*estimate_view(outlook).lines)
            progress = RunProgress(outlook.estimate.segments, frontend.remark)
            return run.execute(options, progress, frontend.interruptible)


def _plan_id(plan: str | None) -> str | None:
    return None if plan is None else bounded(Argument("plan"), plan, limits.ID_CHARS)


def _prompt(prompt: str | None) -> str:
    from auwai.fullread.attempt import DEFAULT_PROMPT

    return DEFAULT_PROMPT if prompt is None else storable(Argument("prompt"), prompt).rstrip()


def _limit(limit: int | None) -> int | None:
    return None if limit is None else arguments.RUN_LIMIT.checked(limit)


def _as_input(page: Page) -> bytes:
    from auwai.text.pages import Handout, page_view

    return plain(page_view(Handout(page), Wording()).lines).encode()
