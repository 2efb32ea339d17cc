"""The routes that change a finding. Each adds an entry to its history, as a ledger would."""

import secrets
from collections.abc import Sequence

from auwai_adapters.database import Connection, Database
from auwai_ingest.merge.findings import Findings
from auwai_ingest.merge.state import merging
from auwai_ingest.queries.freshness import locate
from auwai_ingest.queries.snapshots import published_snapshot
from auwai_ingest.tables.notes import FindingRow
from auwai_ingest.tables.repos import REPOS
from auwai_protocol import history
from auwai_protocol.errors import ApiError
from auwai_protocol.history import Entry
from auwai_protocol.routes import Caller
from auwai_protocol.terms import ServiceFreshness
from auwai_protocol.triage import CommentOnFinding, EditFinding, FindingState, SetFindingStatus

_Request = SetFindingStatus | EditFinding | CommentOnFinding


async def change_finding(database: Database, caller: Caller, request: _Request) -> FindingState:
    return await database.write(_change_all, (request, caller.principal))


async def _change_all(
    db: Connection, requests: Sequence[tuple[_Request, str]]
) -> list[FindingState | ApiError]:
    outcomes: dict[int, FindingState | ApiError] = {}
    for place, each in sorted(enumerate(requests), key=lambda it: it[1][0].repo_id):
        try:
            outcomes[place] = await _change(db, *each)
        except ApiError as refusal:  # which comes before any write
            outcomes[place] = refusal
    return [outcomes[place] for place in range(len(requests))]


async def _change(db: Connection, request: _Request, principal: str) -> FindingState:
    unknown = ApiError("not_found", "finding_id: the repository has no such finding")
    if not await REPOS.find(db, "repo_id", [request.repo_id]):  # or `merging` would create it
        raise unknown
    async with merging(db, request.repo_id) as merge:
        held = await Findings.of(merge, {request.finding_id})
        if (row := held.rows.get(request.finding_id)) is None:
            raise unknown
        step = history.next_step(held.entries[row.finding_id].values())
        by = request.author or principal, principal, merge.now
        blank = Entry(secrets.token_hex(16), row.finding_id, step, "commented", *by)
        if entry := await _entry(db, request, row, blank):
            if not (refusal := held.refusal_of(entry)):
                held.add(entry)
            elif entry.status:  # a full history must not freeze the status
                changed = history.settled(row._asdict(), [entry])
                held.rows[row.finding_id] = row._replace(**changed)
            else:
                raise ApiError("conflict" if row.takes(entry) else "forbidden", refusal)
            await held.save()
        return FindingState(**held.rows[row.finding_id]._asdict())


async def _entry(db: Connection, request: _Request, row: FindingRow, blank: Entry) -> Entry | None:
    """None if the request changes nothing."""
    if isinstance(request, CommentOnFinding):
        return blank._replace(text=request.text)
    if isinstance(request, EditFinding):
        return history.edit(blank, row._asdict(), request.text, request.severity)
    snapshot = await published_snapshot(db, row.repo_id, request)
    found = await locate(db, row.repo_id, snapshot, row.recorded)
    freshness: ServiceFreshness = next((each.freshness for each in found.values()), "fresh")
    return history.status_change(blank, row._asdict(), request.status, request.note, freshness)
