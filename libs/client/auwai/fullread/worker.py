"""What a worker does: claim a segment, read it page by page, and finish it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import NamedTuple

from auwai.advice import Argument, Step
from auwai.arguments import bounded, by_prefix
from auwai.checkout.labels import Labels
from auwai.checkout.labels import labels as labels_of
from auwai.checkout.spans import Chunk, Ranges, Span, without
from auwai.errors import AuwaiError, BadInput, NotFound
from auwai.findings.changing import resolve_unseen
from auwai.findings.finding import add_finding
from auwai.fullread.job_store import Job, JobStore
from auwai.indexing.versions import CHUNKER_VERSION
from auwai.ledger import Ledger, chunks, deliveries, former_chunks, leases, now, reads
from auwai.ledger.files import Notice
from auwai.ledger.leases import Lease
from auwai.notes.authoring import keep_summary
from auwai.notes.note import Note
from auwai.reading.pages import Budget, Delivery, Excerpt, Page, first_page
from auwai.workspace import Workspace
from auwai_protocol import limits


class SegmentChanged(AuwaiError):
    """A segment's text is no longer in the checkout."""


class Claimed(NamedTuple):
    """The job that a worker now holds, if one was left."""

    job: Job | None
    passed_over: list[str]  # why this checkout could not take the jobs that it was offered
    next: Step | None  # which reads its first page


class SegmentPage(NamedTuple):
    """A `Page` of a segment, and whose lease it was read under."""

    chunks: list[Excerpt]
    next: list[str] | None  # the lines that are left
    notices: list[Notice]
    notes: list[Note]
    segment: str
    job_id: str
    worker: str
    remote: bool

    @classmethod
    def of(cls, page: Page, lease: Lease) -> "SegmentPage":
        return cls(*page, lease.segment, lease.job_id, lease.worker, lease.remote)


def step_for(action: str, lease: Lease | SegmentPage, **more: object) -> Step:
    whose = {"remote": bool(lease.remote), "job": lease.job_id, "worker": lease.worker}
    return Step.of(f"fullread {action}", **whose, **more)


def claim(
    workspace: Workspace,
    store: JobStore,
    worker: str,
    seconds: float,
    plan_id: str | None,
    skip: Collection[str] = (),
) -> Claimed:
    ledger, snapshot = workspace.ledger, workspace.snapshot
    worker = bounded(Argument("worker"), worker, limits.ID_CHARS)
    unreadable = leases.unreadable_jobs(ledger, snapshot)
    reasons: list[str] = []
    labels = cache(lambda: labels_of(workspace.root))
    while offer := store.claim(worker, seconds, plan_id, [*unreadable, *skip]):
        job, token = offer
        held = former_chunks.as_cut_now(ledger, job.payload.chunk_ids) if job.payload else None
        reason = _why_unreadable(job, labels, is_here=held is not None)
        if job.payload and not reason:
            lease = Lease(
                *(job.job_id, worker, store.remote, token, seconds),
                *(job.payload.segment, json.dumps(held), 0, False),
                *(workspace.session.name, workspace.agent_id or worker, now()),
                earlier_failure=job.failure_id,
            )
            leases.save(ledger, lease)
            return Claimed(job, list(dict.fromkeys(reasons)), step_for("read", lease))
        store.release(job.job_id, token)
        unreadable[job.job_id] = reason
        reasons.append(reason)
        leases.mark_unreadable(ledger, snapshot, job.job_id, reason)
    return Claimed(None, list(dict.fromkeys(unreadable.values())), None)


def find_lease(workspace: Workspace, prefix: str, worker: str | None, *, remote: bool) -> Lease:
    """If several workers here have held the job: the caller's own lease, else the latest."""
    prefix = bounded(Argument("job"), prefix, limits.ID_CHARS)
    if worker is not None:
        worker = bounded(Argument("worker"), worker, limits.ID_CHARS)

    def closeness(lease: Lease) -> tuple[bool, bool, int]:
        is_same_session = lease.session == workspace.session.name
        return is_same_session, lease.author == workspace.agent_id, lease.claimed_at

    held = sorted(leases.by_job_prefix(workspace.ledger, prefix, worker), key=closeness)
    lease = by_prefix("job", prefix, {each.job_id: each for each in held})
    if lease is None:
        problem = f"no job {prefix} was claimed here; run "
        raise NotFound(problem, Step.of("fullread claim"), " first")
    if lease.remote != remote:
        advice = "is the team's; add" if lease.remote else "is this ledger's own; leave out"
        raise BadInput(f"job {prefix} {advice} ", Argument("remote"))
    return lease


def _why_unreadable(job: Job, labels: Callable[[], Labels], *, is_here: bool) -> str:
    task = job.payload
    if task is None:
        return "its payload is not a segment of a plan"
    if task.chunker_version > CHUNKER_VERSION:
        return (
            f"its plan was made with chunker version {task.chunker_version}, and this auwai has "
            f"version {CHUNKER_VERSION}; install the planner's release, or plan again"
        )
    if is_here:
        return ""
    if labels().commit == task.commit and not labels().dirty:
        return "its plan was made on changes that were not committed; commit them, and plan again"
    source = (
        f"commit {task.commit}, with no changes of your own" if task.commit else "the same files"
    )
    return f"this checkout lacks some of its chunks; check out {source}, or plan again"


def next_page(workspace: Workspace, store: JobStore, lease: Lease, budget: Budget) -> Delivery:
    if lease.finished:
        raise AuwaiError(f"job {lease.job_id} is finished; claim another")
    ledger = workspace.ledger
    store.renew(lease.job_id, lease.lease_token, lease.lease_seconds)
    with ledger.reading():
        left = _undelivered(ledger, lease)
        present = chunks.by_id(ledger, left)
        changed = [span.path for chunk_id, span in left.items() if chunk_id not in present]
        if not changed:
            return first_page(workspace, list(left.values()), budget)
    store.release(lease.job_id, lease.lease_token)
    raise SegmentChanged(f"{changed[0]} has changed since the claim, so the job has been released")


def credit(lease: Lease, delivery: Delivery, workspace: Workspace, was_taken: bool = True) -> None:
    with workspace.ledger.writing():
        delivery.credit(workspace.as_author(lease.author), was_taken, lease.lease_token)
        leases.record_delivery(workspace.ledger, lease, delivery.length * was_taken)


def back_to_missed(ledger: Ledger, lease: Lease) -> Lease:
    """Once every page has been sent, the lease goes back to the first line that did not arrive.

    Any sooner, a script that reads until there is no `next` would get one page for ever.
    """
    if lease.finished or _undelivered(ledger, lease):
        return lease
    missed = defaultdict[str, Ranges](list)
    for sent in deliveries.missed_under(ledger, lease.lease_token):
        missed[sent.chunk_id] += reads.decoded([sent.ranges])
    above = 0
    for chunk in _chunks_of(ledger, lease) if missed else ():
        lines = missed[chunk.chunk_id]
        had = reads.of_chunks(ledger, [chunk.chunk_id]) if lines else []
        own = [each for read in had if read.reader.author == lease.author for each in read.ranges]
        if lacking := without(lines, own):
            return leases.rewind(ledger, lease, above + lacking[0][0] - 1)
        above += chunk.length
    return lease


def finish(
    workspace: Workspace, store: JobStore, lease: Lease, summary: str, *, failed: bool
) -> Job:
    ledger = workspace.ledger
    if not (failed or lease.finished) and deliveries.are_awaited_under(ledger, lease.lease_token):
        raise AuwaiError(
            f"a page of {lease.segment} has not reached you yet; read it, and then finish"
        )
    lease = back_to_missed(ledger, lease)
    left = sum(span.length for span in _undelivered(ledger, lease).values())
    if left and not (failed or lease.finished):
        raise AuwaiError(
            f"{left:,} lines of {lease.segment} have not been read under this lease; go on with ",
            *(step_for("read", lease), ", or give it up with ", Argument("failed")),
        )
    if not lease.finished:
        save = save_failure if failed else save_summary
        save(workspace.as_author(lease.author), lease, summary)
    try:
        return complete(ledger, store, lease, summary if failed else None)
    except AuwaiError as error:
        then = "claim another job" if error.code == "lease_lost" else "run this again to finish"
        error.args += (f". The summary and the reads are saved; {then}",)
        raise


def save_summary(workspace: Workspace, lease: Lease, text: str) -> None:
    keep_summary(workspace, lease.summary_id, text, list(_chunks_of(workspace.ledger, lease)))
    _close_earlier_failure(workspace, lease)


def save_failure(workspace: Workspace, lease: Lease, text: str) -> None:
    """A segment that was not read needs someone's attention, so this is a plain finding."""
    add_finding(workspace, text, finding_id=lease.summary_id)
    _close_earlier_failure(workspace, lease)


def _close_earlier_failure(workspace: Workspace, lease: Lease) -> None:
    if lease.earlier_failure:
        note = f"{lease.segment} was tried again." if workspace.config.notes.share else None
        resolve_unseen(workspace, lease.earlier_failure, note)


def complete(ledger: Ledger, store: JobStore, lease: Lease, error: str | None) -> Job:
    """End the job, as failed if there is an error. Its summary must be in the ledger."""
    result = {"finding_id": lease.summary_id} | ({"error": error} if error else {})
    job = store.complete(lease.job_id, lease.lease_token, "failed" if error else "done", result)
    leases.close(ledger, lease)
    return job


def _undelivered(ledger: Ledger, lease: Lease) -> dict[str, Span]:
    left, delivered = {}, lease.delivered_lines
    for chunk in _chunks_of(ledger, lease):
        if delivered < chunk.length:
            left[chunk.chunk_id] = Span(chunk.path, chunk.start_line + delivered, chunk.end_line)
        delivered = max(delivered - chunk.length, 0)
    return left


def _chunks_of(ledger: Ledger, lease: Lease) -> Iterator[Chunk]:
    for chunk_id in json.loads(lease.chunk_ids):
        chunk = chunks.last_known(ledger, chunk_id)
        assert chunk is not None, "a claim checks that the ledger has every chunk"
        yield chunk
