"""A worker's turn: claim a segment, read it page by page, and finish it."""

import json
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from auwai import git
from auwai.errors import AuwaiError, bounded
from auwai.findings import add_finding
from auwai.fullread.board import Board, Job
from auwai.fullread.leases import Lease, close
from auwai.indexing.indexer import CHUNKER_VERSION
from auwai.ledger import Ledger, chunks, now
from auwai.ledger.chunks import Span
from auwai.ledger.reads import Reader
from auwai.reading import pages
from auwai.sessions import agent_id
from auwai.workspace import Workspace
from auwai_protocol import limits


class Changed(AuwaiError):
    """A segment's text is no longer in the checkout."""


class Claimed(NamedTuple):
    job: Job | None
    passed_over: list[str]  # why this checkout could not take the jobs that it was offered


def claim(
    workspace: Workspace,
    board: Board,
    worker: str,
    seconds: float,
    plan_id: str | None,
    skip: Collection[str] = (),
) -> Claimed:
    ledger, snapshot = workspace.ledger, workspace.snapshot
    worker = bounded("--worker", worker, limits.ID_CHARS)
    remembered = "SELECT job_id, reason FROM unreadable_jobs WHERE snapshot = ?"
    unreadable: dict[str, str] = dict(ledger.run(remembered, snapshot))
    reasons: list[str] = []
    labels = cache(lambda: git.labels(workspace.root))
    while offer := board.claim(worker, seconds, plan_id, [*unreadable, *skip]):
        job, token = offer
        reason = _why_unreadable(ledger, job, labels)
        if job.payload and not reason:
            lease = Lease(
                *(job.job_id, worker, board.remote, token, seconds),
                *(job.payload.segment, json.dumps(job.payload.chunk_ids), 0, False),
                *(workspace.session.name, agent_id() or worker, now()),
            )
            with ledger.writing():
                ledger.put("leases", lease)
            return Claimed(job, list(dict.fromkeys(reasons)))
        board.release(job.job_id, token)
        unreadable[job.job_id] = reason
        reasons.append(reason)
        with ledger.writing():
            ledger.run(
                "REPLACE INTO unreadable_jobs VALUES (?, ?, ?)", snapshot, job.job_id, reason
            )
    return Claimed(None, list(dict.fromkeys(unreadable.values())))


def _why_unreadable(ledger: Ledger, job: Job, labels: Callable[[], git.Labels]) -> str:
    task = job.payload
    if task is None:
        return "its payload is not a segment of a plan"
    if task.chunker_version != CHUNKER_VERSION:
        return (
            f"its plan was made with chunker version {task.chunker_version}, and this auwai has "
            f"version {CHUNKER_VERSION}; install the planner's release, or plan again"
        )
    if len(chunks.by_id(ledger, task.chunk_ids)) == len(set(task.chunk_ids)):
        return ""
    if labels().commit == task.commit and not labels().dirty:
        return "its plan was made on changes that were not committed; commit them, and plan again"
    source = (
        f"commit {task.commit}, with no changes of your own" if task.commit else "the same files"
    )
    return f"this checkout lacks some of its chunks; check out {source}, or plan again"


def next_page(workspace: Workspace, board: Board, lease: Lease, budget: pages.Budget) -> pages.Page:
    if lease.finished:
        raise AuwaiError(f"job {lease.job_id} is finished; claim another")
    ledger = workspace.ledger
    board.renew(lease.job_id, lease.lease_token, lease.lease_seconds)
    with ledger.reading():
        left = _undelivered(ledger, lease)
        present = chunks.by_id(ledger, left)
        changed = [span.path for chunk_id, span in left.items() if chunk_id not in present]
        if not changed:
            return pages.first_page(ledger, workspace.session.name, list(left.values()), budget)
    board.release(lease.job_id, lease.lease_token)
    raise Changed(f"{changed[0]} has changed since the claim, so the job has been released")


def credit(workspace: Workspace, lease: Lease, page: pages.Page) -> None:
    with workspace.ledger.writing():
        pages.credit(workspace.ledger, Reader(workspace.session.name, lease.author), page)
        workspace.ledger.run(
            "UPDATE leases SET delivered_lines = max(delivered_lines, ?) WHERE lease_token = ?",
            *(lease.delivered_lines + page.length, lease.lease_token),
        )


def finish(workspace: Workspace, board: Board, lease: Lease, summary: str, *, failed: bool) -> Job:
    ledger = workspace.ledger
    left = sum(s.end_line - s.start_line + 1 for s in _undelivered(ledger, lease).values())
    if left and not (failed or lease.finished):
        raise AuwaiError(
            f"{left:,} lines of {lease.segment} have not been read under this lease; "
            f"go on with `auwai fullread read{' --remote' * board.remote} --job {lease.job_id}`, "
            "or give it up with --failed"
        )
    if not lease.finished:
        add_finding(workspace.as_author(lease.author), summary, finding_id=lease.summary_id)
    try:
        return complete(ledger, board, lease, summary if failed else None)
    except AuwaiError as error:
        then = "claim another job" if error.code == "lease_lost" else "run this again to finish"
        error.args = (f"{error}. The summary and the reads are saved; {then}",)
        raise


def complete(ledger: Ledger, board: Board, lease: Lease, error: str | None) -> Job:
    """End the job, as failed if there is an error. Its summary must be in the ledger."""
    result = {"finding_id": lease.summary_id} | ({"error": error} if error else {})
    job = board.complete(lease.job_id, lease.lease_token, "failed" if error else "done", result)
    close(ledger, lease)
    return job


def _undelivered(ledger: Ledger, lease: Lease) -> dict[str, Span]:
    left, delivered = {}, lease.delivered_lines
    for chunk_id in json.loads(lease.chunk_ids):
        chunk = chunks.last_known(ledger, chunk_id)
        assert chunk is not None, "a claim checks that the ledger has every chunk"
        if delivered < chunk.length:
            left[chunk_id] = Span(chunk.path, chunk.start_line + delivered, chunk.end_line)
        delivered = max(delivered - chunk.length, 0)
    return left
