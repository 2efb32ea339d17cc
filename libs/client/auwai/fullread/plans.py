"""Making a plan, and keeping it in the ledger."""

from collections.abc import Collection
from typing import NamedTuple

from auwai.advice import Argument
from auwai.checkout.labels import head
from auwai.coverage.measure import measure
from auwai.errors import BadInput
from auwai.facts.sharing import share_all_facts
from auwai.fullread.ledger_jobs import LedgerJobs
from auwai.fullread.packs import pack_filter
from auwai.fullread.progress import JobSummary
from auwai.fullread.segments import cut_segments, tokens
from auwai.indexing.roles import roles_of
from auwai.indexing.versions import CHUNKER_VERSION
from auwai.ledger import files, plans
from auwai.ledger.plans import Segment, StoredPlan, segment_name
from auwai.references.codebase import open_codebase
from auwai.references.graph import edges, ties
from auwai.workspace import Workspace
from auwai_protocol import ids
from auwai_protocol.coverage import Credit


class Plan(NamedTuple):
    """A pack, cut into segments. The last two fields are set once the team has its jobs."""

    plan_id: str
    snapshot: str
    pack: str
    context_window: int
    chunker_version: int
    commit: str | None
    segments: list[Segment]
    jobs: list[JobSummary] | None = None
    older_queued_jobs: int | None = None

    @classmethod
    def of(cls, plan: StoredPlan) -> "Plan":
        return cls(*plan[:6], plan.segments)


def make_plan(
    workspace: Workspace, pack: str, context_window: int, already_read: Collection[Credit]
) -> StoredPlan:
    """A segment takes half the window, and leaves the rest for the prompt and for thinking."""
    ledger, in_pack = workspace.ledger, pack_filter(workspace.config, pack)
    share_all_facts(workspace)
    with open_codebase(ledger, workspace.caller.progress) as codebase:
        snapshot = workspace.snapshot
        wanted = measure(workspace, already_read, None).unread
        roles = roles_of(workspace.root, ledger, files.file_ids(ledger))
        bound = ties(edges(codebase, roles))
    paths = {path for path, role in roles.items() if in_pack(path, role)}
    wanted = [chunk for chunk in wanted if chunk.path in paths]
    for chunk in wanted:
        if chunk.tokens > context_window:
            raise BadInput(
                Argument("context_window"),
                f" {context_window} cannot hold {chunk.path}:{chunk.start_line}, "
                f"a chunk of {chunk.tokens} tokens",
            )
    segments = [
        Segment(segment_name(position), tokens(held), [chunk.chunk_id for chunk in held])
        for position, held in enumerate(cut_segments(wanted, context_window // 2, bound), start=1)
    ]
    lists = [segment.chunk_ids for segment in segments]
    plan_id = ids.plan_id(workspace.repo_id, snapshot, pack, context_window, lists)
    origin = CHUNKER_VERSION, head(workspace.root), workspace.author
    plan = StoredPlan(plan_id, snapshot, pack, context_window, *origin, segments)
    with ledger.writing():
        plans.save(ledger, plan)
        store = LedgerJobs(workspace)
        for job in store.jobs(plan_id, "failed"):
            store.retry(job.job_id)
    return plan
