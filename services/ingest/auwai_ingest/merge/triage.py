"""`POST /v1/findings/status`: the service changes a status as a ledger would, by a new version."""

from collections.abc import Sequence

from auwai_adapters.database import Connection, Database
from auwai_ingest.merge.state import merging
from auwai_ingest.tables import FINDINGS, REPOS
from auwai_protocol.errors import ApiError
from auwai_protocol.knowledge import FindingState, SetFindingStatus
from auwai_protocol.routes import Caller


async def set_status(database: Database, _: Caller, request: SetFindingStatus) -> FindingState:
    return await database.write(_set_statuses, request)


async def _set_statuses(
    db: Connection, requests: Sequence[SetFindingStatus]
) -> list[FindingState | ApiError]:
    in_locking_order = sorted(enumerate(requests), key=lambda each: each[1].repo_id)
    outcomes = {place: await _set_status(db, request) for place, request in in_locking_order}
    return [outcomes[place] for place in range(len(requests))]


async def _set_status(db: Connection, request: SetFindingStatus) -> FindingState | ApiError:
    unknown = ApiError("not_found", "finding_id: the repository has no such finding")
    if not await REPOS.find(db, "repo_id", [request.repo_id]):  # or `merging` would create it
        return unknown
    async with merging(db, request.repo_id) as merge:
        found = await FINDINGS.find(db, "finding_id", [request.finding_id], repo_id=merge.repo_id)
        if not found:
            return unknown
        (row,) = found
        if row.status != request.status:
            row = row._replace(status=request.status, status_version=row.status_version + 1)
            await FINDINGS.put(db, [row])
            merge.announce("findings", row.finding_id)
        return FindingState(**row._asdict())
