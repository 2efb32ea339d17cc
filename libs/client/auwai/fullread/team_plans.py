"""Making a plan for the team, and a job at the service for each of its segments."""

from collections.abc import Callable

from auwai.fullread.plans import Plan, make_plan
from auwai.fullread.progress import JobSummary
from auwai.fullread.service_jobs import ServiceJobs
from auwai.ledger import credit
from auwai.ledger.plans import StoredPlan
from auwai.sync.exchange import pull_coverage
from auwai.sync.push import push
from auwai.sync.service import Service
from auwai.workspace import Workspace


def share_plan(workspace: Workspace, pack: str, context_window: int, *, unread: bool) -> StoredPlan:
    service, ledger, read = Service(workspace), workspace.ledger, []
    if unread:
        pull_coverage(workspace)
        read = credit.every(ledger) + credit.every(ledger, of_team=True)
    plan = make_plan(workspace, pack, context_window, read)
    push(workspace, service)
    return plan


def offer_jobs(workspace: Workspace, plan: StoredPlan, may_cancel: Callable[[int], bool]) -> Plan:
    """`may_cancel` is asked about the queued jobs of other plans, given their number."""
    store = ServiceJobs(workspace)
    created, older = store.offer(plan), store.queued_for_other_plans(plan)
    if older and may_cancel(len(older)):
        store.cancel(older)
        older = []
    jobs = list(map(JobSummary.of, created))
    return Plan.of(plan)._replace(jobs=jobs, older_queued_jobs=len(older))
