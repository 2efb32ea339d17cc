"""Opens the ledger's jobs or the team's."""

from auwai.fullread.job_store import JobStore
from auwai.fullread.ledger_jobs import LedgerJobs
from auwai.workspace import Workspace


def open_jobs(workspace: Workspace, remote: bool) -> JobStore:
    if remote:
        from auwai.fullread.service_jobs import ServiceJobs  # slow to load

        return ServiceJobs(workspace)
    return LedgerJobs(workspace)
