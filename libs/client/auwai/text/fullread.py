"""Plans, their jobs, and the progress of a run."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, get_args

from auwai.advice import Argument, Step, Wording
from auwai.fullread.job_store import Job
from auwai.fullread.progress import JobSummary, PlanStatus
from auwai.fullread.worker import Claimed, SegmentPage, step_for
from auwai.ledger.leases import Lease
from auwai.text.phrases import count, one_line
from auwai.text.view import Table, View
from auwai_protocol.terms import JobStatus

if TYPE_CHECKING:  # these are slow to load
    from auwai.fullread.attempt import AttemptResult
    from auwai.fullread.plans import Plan
    from auwai.fullread.run import RunEstimate, RunReport

_ERROR_WIDTH = 400


def plan_view(plan: "Plan", wording: Wording) -> View:
    rows = [(name, tokens, count(len(ids), "chunk")) for name, tokens, ids in plan.segments]
    lines = [f"{name:9} {tokens:9,} tokens  {chunks}" for name, tokens, chunks in rows]
    total = count(sum(segment.tokens for segment in plan.segments), "token")
    footer, remarks = [f"Plan {plan.plan_id}: {count(len(rows), 'segment')}, {total}."], []
    if plan.jobs is not None:
        queued = count(sum(job.status == "queued" for job in plan.jobs), "job")
        claim = Step.of("fullread claim", remote=True, worker="NAME")
        footer.append(wording.say(f"{queued} queued for ", claim, "."))
    if plan.older_queued_jobs:
        how = wording.hint(" To cancel them, repeat this with ", Argument("cancel_older"), ".")
        remarks.append(older_jobs(plan.older_queued_jobs) + how)
    return View([*lines, *footer], remarks, Table(("Segment", "Tokens", "Holds"), rows, footer))


def older_jobs(number: int) -> str:
    return f"Older plans have {count(number, 'queued job')}."


def claimed_view(claimed: Claimed, wording: Wording) -> View:
    remarks = [f"A job was passed over: {reason}." for reason in claimed.passed_over]
    if not (claimed.job and claimed.next):
        return View(["No job is left to claim."], remarks)
    return View([*job_view(claimed.job).lines, f"next: {wording.step(claimed.next)}"], remarks)


def end_of_segment(page: SegmentPage, wording: Wording) -> list[str]:
    finish = wording.step(step_for("done", page, summary="TEXT"))
    return [] if page.next else [f"That is all of {page.segment}. Finish with: {finish}"]


def job_view(job: Job) -> View:
    size = f" ({count(job.payload.tokens, 'token')})" if job.payload else ""
    return View([_row(JobSummary.of(job), size)])


def status_view(status: PlanStatus) -> View:
    summary = f"Plan {status.plan_id}: {_tally(status)}." if status.jobs else "There are no jobs."
    notable = [job for job in status.jobs if job.status in ("leased", "failed")]
    rows = ((it.job_id, one_line(it.segment or "-"), it.status, _holder(it)) for it in notable)
    table = Table(("ID", "Segment", "Status", "Worker"), rows, [summary])
    return View([*map(_row, notable), summary], table=table)


def estimate_view(outlook: "RunEstimate") -> View:
    segments, tokens = outlook.estimate
    among = count(outlook.total, "segment")
    return View([f"To read: {segments:,} of {among}, about {count(tokens, 'token')} of input."])


def run_view(report: "RunReport", wording: Wording) -> View:
    return View(_closing_lines(report, wording))


class RunProgress:
    """Tells how a run is getting on, a line at a time."""

    def __init__(self, total: int, tell: Callable[[str], None]) -> None:
        self._total, self._ended, self._tell = total, 0, tell

    def started(self, lease: Lease) -> None:
        self.remark(f"{lease.segment} started by {lease.worker}, in session {lease.session}")

    def ended(self, result: "AttemptResult") -> None:
        self._ended += result.outcome in ("done", "failed")
        why = f": {one_line(result.error, _ERROR_WIDTH)}" if result.error else ""
        self.remark(f"{result.segment} {result.outcome}{why}")

    def remark(self, message: str) -> None:
        self._tell(f"[{self._ended:,}/{self._total:,}] {one_line(message)}")


def _closing_lines(report: "RunReport", wording: Wording) -> Iterator[str]:
    for job in report.jobs:
        if job.status == "failed" and job.segment:
            yield one_line(f"{job.segment} failed: {job.error or '-'}", _ERROR_WIDTH)
    if report.stopped:
        yield f"Stopped: {one_line(report.stopped)}."
    yield f"Of {count(report.total, 'segment')}: {_tally(report) or 'nothing to do'}."
    if report.failed:
        again = "To try the failed ones again, repeat this command with "
        yield wording.say(again, Argument("retry_failed"), ".")
    elif report.stopped and report.done < report.total:
        yield "To go on, repeat this command."


def _tally(status: "PlanStatus | RunReport") -> str:
    numbers = {name: getattr(status, name) for name in get_args(JobStatus)}
    return ", ".join(f"{number:,} {name}" for name, number in numbers.items() if number)


def _holder(job: JobSummary) -> str:
    lease = f" until {job.lease_until}" if job.lease_until else ""
    why = f": {one_line(job.error, _ERROR_WIDTH)}" if job.error else ""
    return one_line(f"{job.worker}{lease}{why}")


def _row(job: JobSummary, size: str = "") -> str:
    return one_line(f"{job.job_id} {job.segment or '-'}{size}: {job.status}, {_holder(job)}")
