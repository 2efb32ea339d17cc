"""A `finding` event. Only its writer can reword a finding; anyone can change its status."""

from auwai_ingest.merge.note_rows import derive_notes, purged_among
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables import FINDING_WORDS, FINDINGS, FindingRow
from auwai_protocol.events import FindingEvent
from auwai_protocol.terms import status_order


async def merge_findings(merge: Merge, sent: list[Sent[FindingEvent]]) -> None:
    finding_ids = {event.data.finding_id for event, _ in sent}
    stored = await FINDINGS.find(merge.db, "finding_id", finding_ids, repo_id=merge.repo_id)
    rows = {row.finding_id: row for row in stored}
    purged = await purged_among(merge, finding_ids - rows.keys())
    for event, principal in sent:
        if event.data.finding_id in purged:
            continue
        new = FindingRow(**merge.origin(event, principal), **vars(event.data))
        old = rows.get(new.finding_id)
        rows[new.finding_id] = _merged(old, new) if old else new

    changed = sorted(set(rows.values()) - set(stored), key=lambda row: row.serial_no)
    await FINDINGS.put(merge.db, changed)
    before, after = ({row.serial_no: row.text for row in each} for each in (stored, rows.values()))
    await merge.reindex(FINDING_WORDS, before, after)
    await derive_notes(merge, stored, rows.values())
    for row in changed:
        merge.announce("findings", row.finding_id)


def _merged(old: FindingRow, new: FindingRow) -> FindingRow:
    winner = max(old, new, key=lambda row: status_order(row.status_version, row.status))
    wording = new if (new.principal, new.author) == (old.principal, old.author) else old
    return old._replace(
        text=wording.text,
        severity=wording.severity,
        kind="summary" if old.kind == "summary" else wording.kind,  # release 1.0 sends no kind
        status=winner.status,
        status_version=winner.status_version,
    )
