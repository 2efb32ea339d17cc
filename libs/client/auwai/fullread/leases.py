"""The leases that this checkout's workers hold, and how far each has got."""

from typing import NamedTuple

from auwai.errors import BadInput, NotFound, bounded
from auwai.ledger import IN_LIST, Ledger, as_list
from auwai.sessions import agent_id
from auwai.workspace import Workspace
from auwai_protocol import ids, limits


class Lease(NamedTuple):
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

    @property
    def summary_id(self) -> str:
        return ids.digest("summary", self.job_id, self.lease_token)


def find_lease(workspace: Workspace, prefix: str, worker: str | None, *, remote: bool) -> Lease:
    """If several workers here have held the job: the caller's own lease, else the latest."""
    prefix = bounded("--job", prefix, limits.ID_CHARS)
    clauses = "FROM leases WHERE instr(job_id, ?1) = 1 AND (?2 IS NULL OR worker = ?2)"
    leases = workspace.ledger.select(Lease, clauses, prefix, worker)
    if not leases:
        raise NotFound(f"no job {prefix} was claimed here; run `auwai fullread claim` first")
    if len({lease.job_id for lease in leases}) > 1:
        raise BadInput(f"several jobs start with {prefix}; give more of the id")
    mine = workspace.session.name, agent_id()
    lease = max(leases, key=lambda it: (it.session == mine[0], it.author == mine[1], it.claimed_at))
    if lease.remote != remote:
        advice = "is the team's; add" if lease.remote else "is this ledger's own; leave out"
        raise BadInput(f"job {prefix} {advice} --remote")
    return lease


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
