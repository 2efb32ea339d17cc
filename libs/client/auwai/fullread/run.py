"""`fullread run`, from its estimate to its report."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

from auwai.advice import Step
from auwai.checkout.spans import BYTES_PER_TOKEN
from auwai.errors import AuwaiError, NotFound
from auwai.fullread.attempt import AttemptResult
from auwai.fullread.progress import JobSummary, PlanStatus, chosen_plan
from auwai.fullread.run_state import RunOptions, RunState, patiently
from auwai.fullread.runner import Observer, Runner
from auwai.fullread.stores import open_jobs
from auwai.workspace import Workspace


class Estimate(NamedTuple):
    """How much is left to read."""

    segments: int
    tokens: int  # of the commands' input, without line numbers


class RunEstimate(NamedTuple):
    """What a run would take on."""

    plan_id: str | None
    total: int
    estimate: Estimate


class RunReport(NamedTuple):
    """A `PlanStatus` after a run, and what that run did."""

    plan_id: str | None
    total: int
    queued: int
    leased: int
    done: int
    failed: int
    cancelled: int
    jobs: list[JobSummary]
    ok: bool
    stopped: str | None
    estimate: Estimate
    results: list[AttemptResult]
    passed_over: list[str]


class Run:
    """A run of one plan, which it keeps to even if a newer one appears."""

    def __init__(self, workspace: Workspace, plan_id: str | None, remote: bool) -> None:
        self._workspace, self._store = workspace, open_jobs(workspace, remote)
        self._plan_id, self._jobs = chosen_plan(self._store, plan_id)
        if remote and not self._jobs:
            problem = f"{f'plan {plan_id}' if plan_id else 'the team'} has no jobs; run "
            raise NotFound(problem, Step.of("fullread plan", share=True, jobs=True))

    def estimate(self, prompt: str, limit: int | None, *, with_failed: bool) -> RunEstimate:
        wanted = ("queued", "leased", *["failed"] * with_failed)
        sizes = [job.payload.tokens for job in self._jobs if job.payload and job.status in wanted]
        sizes = sizes[:limit]
        tokens = sum(sizes) + len(sizes) * len(prompt) // BYTES_PER_TOKEN
        return RunEstimate(self._plan_id, len(self._jobs), Estimate(len(sizes), tokens))

    def execute(
        self,
        options: RunOptions,
        observer: Observer,
        interruptible: Callable[[Callable[[], None]], AbstractContextManager[None]],
    ) -> RunReport:
        """`interruptible` is given the function that ends the run in good order."""
        store, state = self._store, RunState(options.max_failures)
        outlook = self.estimate(options.prompt, options.limit, with_failed=options.retry_failed)
        store.publish()  # a token that cannot save a summary is better found out before paying
        for job in self._jobs:
            if options.retry_failed and job.status == "failed":
                store.retry(job.job_id)
        runner = Runner(self._workspace, store, self._plan_id, options, state, observer)
        with interruptible(state.interrupt):
            runner.run(self._jobs)
        try:
            patience = 0 if state.stopped else options.outage_seconds
            jobs = patiently(lambda: store.jobs(self._plan_id), patience, state)
        except AuwaiError as error:
            error.args += (". What was read is saved; run this again to go on",)
            raise
        status = PlanStatus.of(self._plan_id, jobs)
        has_enough = [result.outcome for result in runner.results].count("done") == options.limit
        return RunReport(
            *status,
            ok=status.done == status.total or has_enough,
            stopped="interrupted" if state.is_interrupted else state.stopped,
            estimate=outlook.estimate,
            results=runner.results,
            passed_over=runner.passed_over,
        )
