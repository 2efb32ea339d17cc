"""A `plan` event records a plan once: its id is a hash of all that it says."""

from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.trees import PLANS, PlanRow
from auwai_protocol.events import PlanEvent


async def merge_plans(merge: Merge, sent: list[Sent[PlanEvent]]) -> None:
    await PLANS.add(
        merge.db, [PlanRow(**merge.origin(each), **dict(each.event.data)) for each in sent]
    )
