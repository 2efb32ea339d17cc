"""The leases that this checkout's workers hold, and the jobs that it cannot read."""

from typing import NamedTuple

from auwai.ledger.connection import IN_LIST, Ledger, as_list, starts_with
from auwai_protocol import ids


class Lease(NamedTuple):
    """A worker's hold on a job, and how much of its segment it has had."""

    job_id: str
    worker: str
    remote: bool
    lease_token: str
    lease_seconds: float
    segment: str
    chunk_ids: str  # JSON
    delivered_lines: int
    finished: bool
    session: str
    author: str
    claimed_at: int
    piped: bool = False  # a command has taken the segment, and earns the credit if it succeeds
    earlier_failure: str | None = None  # the finding that the last attempt left

    @property
    def summary_id(self) -> str:
        return ids.digest("summary", self.job_id, self.lease_token)


def by_job_prefix(ledger: Ledger, prefix: str, worker: str | None) -> list[Lease]:
    clauses = f"FROM leases WHERE {starts_with('job_id', '?1')} AND (?2 IS NULL OR worker = ?2)"
    return ledger.select(Lease, clauses, prefix, worker)


def unfinished(ledger: Ledger) -> list[Lease]:
    return ledger.select(Lease, "FROM leases WHERE NOT finished")


def save(ledger: Ledger, lease: Lease) -> None:
    with ledger.writing():
        ledger.put("leases", lease)


def record_delivery(ledger: Ledger, lease: Lease, lines: int) -> None:
    sql = "UPDATE leases SET delivered_lines = max(delivered_lines, ?) WHERE lease_token = ?"
    ledger.run(sql, lease.delivered_lines + lines, lease.lease_token)


def rewind(ledger: Ledger, lease: Lease, delivered_lines: int) -> Lease:
    with ledger.writing():
        sql = "UPDATE leases SET delivered_lines = ? WHERE lease_token = ?"
        ledger.run(sql, delivered_lines, lease.lease_token)
    return lease._replace(delivered_lines=delivered_lines)


def remote_summary_ids(ledger: Ledger) -> set[str]:
    return {lease.summary_id for lease in ledger.select(Lease, "FROM leases WHERE remote")}


def piped_chunk_ids(ledger: Ledger, session: str) -> list[str]:
    sql = "SELECT value FROM leases, json_each(chunk_ids) WHERE session = ? AND piped"
    return ledger.column(sql, session)


def mark_piped(ledger: Ledger, lease: Lease) -> None:
    with ledger.writing():
        ledger.run("UPDATE leases SET piped = 1 WHERE lease_token = ?", lease.lease_token)


def summed_up(ledger: Ledger, job_ids: list[str]) -> list[Lease]:
    """Leases whose command has succeeded, but whose job was never completed."""
    where = f"piped AND delivered_lines AND NOT finished AND job_id {IN_LIST}"
    return ledger.select(Lease, f"FROM leases WHERE {where}", as_list(job_ids))


def has_summary(ledger: Ledger, lease: Lease) -> bool:
    return any(each.lease_token == lease.lease_token for each in summed_up(ledger, [lease.job_id]))


def close(ledger: Ledger, lease: Lease) -> None:
    with ledger.writing():
        ledger.run("UPDATE leases SET finished = 1 WHERE lease_token = ?", lease.lease_token)


def unreadable_jobs(ledger: Ledger, snapshot: str) -> dict[str, str]:
    """By job id, why a checkout with this snapshot cannot read it."""
    sql = "SELECT job_id, reason FROM unreadable_jobs WHERE snapshot = ?"
    return dict(ledger.run(sql, snapshot))


def mark_unreadable(ledger: Ledger, snapshot: str, job_id: str, reason: str) -> None:
    with ledger.writing():
        ledger.run("REPLACE INTO unreadable_jobs VALUES (?, ?, ?)", snapshot, job_id, reason)
