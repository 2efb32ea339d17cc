"""A `claim` event. A claim follows the latest judgement of the principal that made it."""

import json

from auwai_ingest.merge.anchors import add_anchors
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.notes import CLAIM_CHUNKS, CLAIMS, ClaimChunkRow, ClaimRow
from auwai_protocol.events import ClaimEvent


async def merge_claims(merge: Merge, sent: list[Sent[ClaimEvent]]) -> None:
    claim_ids = (event.data.claim_id for event, *_ in sent)
    stored = await CLAIMS.find(merge.db, "claim_id", claim_ids, repo_id=merge.repo_id)
    rows = {row.claim_id: row for row in stored}
    for each in sent:
        fields = each.event.data.model_dump()
        fields |= {it: json.dumps(fields[it]) for it in ("chunk_ids", "citations", "misquotes")}
        new = ClaimRow(**merge.origin(each), **fields)
        old = rows.get(new.claim_id, new)
        if old.principal == each.principal:
            rows[new.claim_id] = new._replace(serial_no=old.serial_no, created_at=old.created_at)
    await save_claims(merge, stored, list(rows.values()))


async def save_claims(merge: Merge, stored: list[ClaimRow], kept: list[ClaimRow]) -> None:
    changed = set(kept) - set(stored)
    await CLAIMS.put(merge.db, changed)
    await add_anchors(merge, (it for row in changed for it, _ in row.recorded if it.chunk_id))
    before, after = _links(stored), _links(kept)
    await CLAIM_CHUNKS.delete(merge.db, before - after)
    await CLAIM_CHUNKS.add(merge.db, after - before)


async def delete_claims(merge: Merge, rows: list[ClaimRow]) -> None:
    await CLAIMS.delete(merge.db, rows)
    await CLAIM_CHUNKS.delete(merge.db, _links(rows))


def _links(claims: list[ClaimRow]) -> set[ClaimChunkRow]:
    return {
        ClaimChunkRow(claim.repo_id, chunk_id, claim.serial_no)
        for claim in claims
        for chunk_id in json.loads(claim.chunk_ids)
    }
