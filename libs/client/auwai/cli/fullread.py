"""`fullread plan`, `claim`, `read`, `done` and `status`."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from auwai.cli.command import TEXT, Group, command_line, given, workspace
from auwai.cli.output import Table, note, show
from auwai.cli.pages import Printer, max_bytes_option
from auwai.cli.runner import plan_option, remote_option, run
from auwai.cli.wording import count, one_line
from auwai.coverage import own_marks
from auwai.fullread import leases
from auwai.fullread import worker as working
from auwai.fullread.board import Job, chosen_plan, counts, open_board
from auwai.fullread.plans import DEFAULT_CONTEXT_WINDOW, Plan, make_plan
from auwai.reading.pages import Page
from auwai.workspace import Workspace
from auwai_protocol import limits


def _lease_options(command: Callable[..., None]) -> Callable[..., None]:
    job = click.option(
        "--job", "job_id", type=TEXT, metavar="ID", required=True, help="The job that was claimed."
    )
    worker = click.option("--worker", type=TEXT, help="Whose lease, if several here have had it.")
    return remote_option(job(worker(command)))


@click.group(cls=Group)
def fullread() -> None:
    """Read a whole repository between many agents.

    \b
    Example:
      auwai fullread plan && auwai fullread claim --worker w1
    """


@fullread.command()
@click.option(
    "--context-window",
    type=click.IntRange(1, 10**9),
    default=DEFAULT_CONTEXT_WINDOW,
    show_default=True,
    help="In tokens. A segment takes half of it.",
)
@click.option("--pack", type=TEXT, default="all", show_default=True, help="Which files to plan.")
@click.option(
    "--unread", is_flag=True, help="Leave out what is read whole; with --share, by anyone."
)
@click.option("--share", is_flag=True, help="Publish the plan, with the whole outbox.")
@click.option("--jobs", is_flag=True, help="In team mode, share it and create a job per segment.")
@click.option("--cancel-older", is_flag=True, help="With --jobs, cancel other plans' queued jobs.")
def plan(
    context_window: int, pack: str, unread: bool, share: bool, jobs: bool, cancel_older: bool
) -> None:
    """Cut the checkout into segments that each fit a context window.

    \b
    Example:
      auwai fullread plan --pack source --share --jobs
    """
    if cancel_older and not jobs:
        raise click.UsageError("--cancel-older goes with --jobs")
    with workspace() as work:
        shared: dict[str, Any] = {}
        if share or (jobs and work.config.is_team):
            from auwai.fullread.sharing import share_plan

            made = share_plan(work, pack, context_window, unread=unread)
            shared = _create_jobs(work, made, cancel_older) if jobs else {}
        else:
            made = make_plan(work, pack, context_window, own_marks(work.ledger) if unread else None)
    rows = [(name, tokens, count(len(ids), "chunk")) for name, tokens, ids in made.segments]
    lines = [f"{name:9} {tokens:9,} tokens  {chunks}" for name, tokens, chunks in rows]
    footer = list(_plan_summary(made, shared))
    table = Table(("Segment", "Tokens", "Holds"), rows, footer)
    show(made._asdict() | shared, [*lines, *footer], table)


def _create_jobs(work: Workspace, made: Plan, cancel_older: bool) -> dict[str, Any]:
    from auwai.fullread.remote import RemoteBoard

    board = RemoteBoard(work)
    created, older = board.offer(made), board.queued_for_other_plans(made)
    situation = f"Older plans have {count(len(older), 'queued job')}"
    if older and not cancel_older:
        if sys.stdin.isatty() and sys.stderr.isatty() and not given("json"):
            cancel_older = click.confirm(f"{situation}. Cancel them?", err=True)
        else:
            note(f"{situation}. To cancel them, repeat this command with --cancel-older.")
    if cancel_older:
        board.cancel(older)
    return {
        "jobs": list(map(_brief, created)),
        "older_queued_jobs": 0 if cancel_older else len(older),
    }


def _plan_summary(made: Plan, shared: dict[str, Any]) -> Iterator[str]:
    total = sum(segment.tokens for segment in made.segments)
    yield f"Plan {made.plan_id}: {count(len(made.segments), 'segment')}, {count(total, 'token')}."
    if shared:
        queued = sum(job["status"] == "queued" for job in shared["jobs"])
        yield f"{count(queued, 'job')} queued for: auwai fullread claim --remote --worker NAME"


@fullread.command()
@remote_option
@click.option("--worker", type=TEXT, metavar="NAME", required=True, help="Who holds the lease.")
@click.option(
    "--lease-seconds",
    type=click.IntRange(1, limits.LEASE_SECONDS),
    default=limits.DEFAULT_LEASE_SECONDS,
    show_default=True,
    help="How long the job is yours after the claim, and after each page.",
)
@plan_option("Only this plan's jobs.")
def claim(remote: bool, worker: str, lease_seconds: int, plan_id: str | None) -> None:
    """Lease a segment that this checkout can read.

    \b
    Example:
      auwai fullread claim --remote --worker w1
    """
    with workspace() as work:
        job, reasons = working.claim(work, open_board(work, remote), worker, lease_seconds, plan_id)
    for reason in reasons:
        note(f"A job was passed over: {reason}.")
    if job is None:
        show({"job": None, "passed_over": reasons}, ["No job is left to claim."])
    else:
        command = _follow_up("read", job.job_id, worker, remote)
        show({"job": job, "passed_over": reasons, "next": command}, [_row(job), f"next: {command}"])


@fullread.command()
@_lease_options
@max_bytes_option
def read(remote: bool, job_id: str, worker: str | None, max_bytes: int) -> None:
    """Print the segment's next page from this checkout, and renew the lease.

    \b
    Example:
      auwai fullread read --remote --job 9b1c04d7
    """
    with workspace() as work:
        lease = leases.find_lease(work, job_id, worker, remote=remote)

        def command_for_rest(_: Page, options: list[str]) -> str:
            return _follow_up("read", lease.job_id, lease.worker, remote, *options)

        printer = Printer(max_bytes, command_for_rest)
        page = working.next_page(work, open_board(work, remote), lease, printer.budget)
        printer.print(page)
        working.credit(work, lease, page)
    if not page.rest and not given("json"):
        finish = _follow_up("done", lease.job_id, lease.worker, remote, "--summary", "TEXT")
        note(f"That is all of {lease.segment}. Finish with: {finish}")


@fullread.command()
@_lease_options
@click.option("--summary", type=TEXT, required=True, help="Saved as a finding.")
@click.option("--failed", is_flag=True, help="End the job as failed, read or not.")
def done(remote: bool, job_id: str, worker: str | None, summary: str, failed: bool) -> None:
    """Save a summary, sync, and only then complete the job. Safe to repeat.

    \b
    Example:
      auwai fullread done --remote --job 9b1c04d7 --summary "Session handling; nothing amiss."
    """
    with workspace() as work:
        lease = leases.find_lease(work, job_id, worker, remote=remote)
        job = working.finish(work, open_board(work, remote), lease, summary, failed=failed)
    show({"job": job}, [_row(job)])


fullread.add_command(run)


@fullread.command()
@remote_option
@plan_option("The plan to show. [default: the latest]")
def status(remote: bool, plan_id: str | None) -> None:
    """Show the progress of a plan, by default the latest.

    \b
    Example:
      auwai fullread status --remote
    """
    with workspace(index=False) as work:
        plan_id, jobs = chosen_plan(open_board(work, remote), plan_id)
        if work.config.is_team and not remote:
            note("These are this ledger's own jobs. For the team's, add --remote.")
    tally = counts(jobs)
    progress = ", ".join(f"{number:,} {name}" for name, number in tally.items() if number)
    summary = f"Plan {plan_id}: {progress}." if jobs else "There are no jobs."
    notable = [job for job in jobs if job.status in ("leased", "failed")]
    show(
        {"plan_id": plan_id, "total": len(jobs), **tally, "jobs": list(map(_brief, jobs))},
        [*map(_row, notable), summary],
        Table(("ID", "Segment", "Status", "Worker"), map(_cells, notable), [summary]),
    )


def _follow_up(step: str, job_id: str, worker: str, remote: bool, *more: str) -> str:
    whose = ["--job", job_id, "--worker", worker]
    return command_line("fullread", step, *["--remote"] * remote, *whose, *more)


def _brief(job: Job) -> dict[str, Any]:
    fields = {
        name: getattr(job, name) for name in ("job_id", "status", "worker", "lease_until", "error")
    }
    return {"segment": job.payload and job.payload.segment, **fields}


def _holder(job: Job) -> str:
    lease = f" until {job.lease_until}" if job.lease_until else ""
    why = f": {one_line(job.error, 400)}" if job.error else ""
    return one_line(f"{job.worker}{lease}{why}")


def _cells(job: Job) -> tuple[str, ...]:
    segment = one_line(job.payload.segment) if job.payload else "-"
    return job.job_id, segment, job.status, _holder(job)


def _row(job: Job) -> str:
    about = f"{job.payload.segment} ({count(job.payload.tokens, 'token')})" if job.payload else "-"
    return one_line(f"{job.job_id} {about}: {job.status}, {_holder(job)}")
