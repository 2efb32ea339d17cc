"""`fullread run`."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

import click

from auwai.cli.command import TEXT, Command, FiniteRange, workspace
from auwai.cli.output import note, show
from auwai.cli.pages import as_read_prints
from auwai.cli.wording import count, one_line
from auwai.errors import AuwaiError, BadInput, NotFound, bounded
from auwai.fullread.board import Job, chosen_plan, counts, open_board
from auwai.fullread.leases import Lease
from auwai.indexing.source import decode
from auwai.sessions import agent_id
from auwai_protocol import limits

if TYPE_CHECKING:
    from auwai.fullread.turn import Control, Result

_MOST_WORKERS = 100  # each takes about eight file descriptors
_NAME_CHARS = limits.ID_CHARS - len(f"-{_MOST_WORKERS}")
_ERROR_WIDTH = 400
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


remote_option = click.option("--remote", is_flag=True, help="The team's jobs, not this ledger's.")


def plan_option(meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def checked(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
        return text if text is None else bounded("--plan", text, limits.ID_CHARS)

    return click.option(
        "--plan", "plan_id", type=TEXT, metavar="ID", callback=checked, help=meaning
    )


@click.command(cls=Command)
@remote_option
@click.option(
    "--exec",
    "command",
    metavar="CMD",
    required=True,
    help="A shell command, run in the checkout's root once for each segment.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, _MOST_WORKERS),
    default=1,
    show_default=True,
    help="How many commands run at once.",
)
@click.option("--prompt", type=TEXT, help="What precedes each segment. [default: summarise it]")
@click.option("--prompt-file", type=click.File("rb"), help="Take the prompt from a file.")
@click.option(
    "--timeout",
    type=FiniteRange(0),
    default=1800,
    show_default=True,
    metavar="SECONDS",
    help="For each segment. 0 means none.",
)
@plan_option("The plan to read. [default: the latest]")
@click.option("--worker", type=TEXT, metavar="NAME", help="Workers are NAME-1, NAME-2 and so on.")
@click.option(
    "--lease-seconds",
    type=click.IntRange(1, limits.LEASE_SECONDS),
    default=120,
    show_default=True,
    help="How long a job stays taken if this run is killed.",
)
@click.option(
    "--outage-seconds",
    type=click.IntRange(0),
    default=300,
    show_default=True,
    help="How long to keep trying a service that has stopped answering.",
)
@click.option(
    "--max-failures",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Stop once the command has failed on this many segments in a row.",
)
@click.option("--retry-failed", is_flag=True, help="First queue the plan's failed jobs again.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Take only this many segments.")
@click.option("--dry-run", is_flag=True, help="Show the estimate, and run nothing.")
def run(
    remote: bool,
    command: str,
    workers: int,
    prompt: str | None,
    prompt_file: BinaryIO | None,
    timeout: float,
    plan_id: str | None,
    worker: str | None,
    lease_seconds: int,
    outage_seconds: int,
    max_failures: int,
    retry_failed: bool,
    limit: int | None,
    dry_run: bool,
) -> None:
    """Pipe each segment of a plan to a command, and keep its output as the summary.

    Exits 1 unless the whole plan is done. Run it again to go on where it stopped.

    \b
    Example:
      auwai fullread run --remote --exec 'claude -p' --workers 4
    """
    from auwai.fullread import runner, turn

    if not command.strip():
        raise BadInput("--exec is empty")
    if prompt_file:
        if prompt is not None:
            raise BadInput("give either --prompt or --prompt-file")
        prompt = decode(prompt_file.read())
    if worker is None:
        worker = (agent_id() or f"run-{os.urandom(3).hex()}")[:_NAME_CHARS]
    orders = turn.Orders(
        command=command,
        prompt=(turn.DEFAULT_PROMPT if prompt is None else prompt).rstrip(),
        render=as_read_prints,
        remote=remote,
        workers=workers,
        name=bounded("--worker", worker, _NAME_CHARS),
        lease_seconds=lease_seconds,
        timeout=timeout or None,
        outage_seconds=outage_seconds,
        max_failures=max_failures,
        limit=limit,
    )
    with workspace() as work:
        board = open_board(work, remote)
        plan_id, jobs = chosen_plan(board, plan_id)  # kept to, even if a newer plan appears
        if remote and not jobs:
            whose = f"plan {plan_id} has" if plan_id else "the team has"
            raise NotFound(f"{whose} no jobs; run `auwai fullread plan --share --jobs`")
        estimate = runner.estimate(jobs, orders, with_failed=retry_failed)
        outlook = (
            f"To read: {estimate.segments:,} of {count(len(jobs), 'segment')}, "
            f"about {count(estimate.tokens, 'token')} of input."
        )
        if dry_run:
            show({"plan_id": plan_id, "total": len(jobs), "estimate": estimate}, [outlook])
            return
        note(outlook)
        board.publish()  # a token that cannot save a summary is better found out before paying
        for job in jobs:
            if retry_failed and job.status == "failed":
                board.retry(job.job_id)
        control = turn.Control(max_failures)
        with _interruptible(control):
            progress = _Progress(estimate.segments)
            ran = runner.Runner(work, board, plan_id, orders, control, progress).run(jobs)
        try:
            patience = 0 if control.stopped else outage_seconds
            jobs = turn.patiently(lambda: board.jobs(plan_id), patience, control)
        except AuwaiError as error:
            error.args = (f"{error}. What was read is saved; run this again to go on",)
            raise
    tally = counts(jobs)
    stopped = "interrupted" if control.is_interrupted else control.stopped
    has_enough = [result.outcome for result in ran.results].count("done") == limit
    ok = tally["done"] == len(jobs) or has_enough
    data = {"ok": ok, "plan_id": plan_id, "total": len(jobs), **tally, "stopped": stopped}
    show(data | {"estimate": estimate, **ran._asdict()}, _closing_lines(jobs, stopped))
    raise click.exceptions.Exit(not ok)


@contextmanager
def _interruptible(control: "Control") -> Iterator[None]:
    """The first signal ends the run in good order, and a second one at once."""
    caught = {s: old for s in _SIGNALS if (old := signal.getsignal(s)) != signal.SIG_IGN}

    def interrupt(*_: object) -> None:
        control.is_interrupted = True
        for number in caught:
            signal.signal(number, signal.SIG_DFL)

    for number in caught:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, handler in caught.items():
            signal.signal(number, handler)


class _Progress:
    def __init__(self, total: int) -> None:
        self._total, self._ended = total, 0

    def started(self, lease: Lease) -> None:
        self.remark(f"{lease.segment} started by {lease.worker}, in session {lease.session}")

    def ended(self, result: "Result") -> None:
        self._ended += result.outcome in ("done", "failed")
        why = f": {one_line(result.error, _ERROR_WIDTH)}" if result.error else ""
        self.remark(f"{result.segment} {result.outcome}{why}")

    def remark(self, message: str) -> None:
        note(f"[{self._ended:,}/{self._total:,}] {one_line(message)}")


def _closing_lines(jobs: list[Job], stopped: str | None) -> Iterator[str]:
    tally = counts(jobs)
    for job in jobs:
        if job.status == "failed" and job.payload:
            yield one_line(f"{job.payload.segment} failed: {job.error or '-'}", _ERROR_WIDTH)
    if stopped:
        yield f"Stopped: {one_line(stopped)}."
    parts = [f"{number:,} {status}" for status, number in tally.items() if number]
    yield f"Of {count(len(jobs), 'segment')}: {', '.join(parts) or 'nothing to do'}."
    if tally["failed"]:
        yield "To try the failed ones again, repeat this command with --retry-failed."
    elif stopped and tally["done"] < len(jobs):
        yield "To go on, repeat this command."
