"""Takes rows of another repository into this one. Of a record that both have, the later stands."""

import heapq
from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

from auwai_adapters.database import Table
from auwai_ingest.merge import extracted_words
from auwai_ingest.merge.branches import leads
from auwai_ingest.merge.claims import save_claims
from auwai_ingest.merge.facts import remove_fact, save_facts
from auwai_ingest.merge.findings import Findings
from auwai_ingest.merge.note_rows import purged_among, save_notes
from auwai_ingest.merge.notes import note_order
from auwai_ingest.merge.purges import purge
from auwai_ingest.merge.state import Merge
from auwai_ingest.queries.snapshots import default_snapshot
from auwai_ingest.tables.facts import FACTS, FactRow, unpacked
from auwai_ingest.tables.notes import (
    CLAIMS,
    DERIVED,
    DISPUTES,
    FINDINGS,
    NOTES,
    ClaimRow,
    DisputeRow,
    EntryRow,
    FindingRow,
    NoteRow,
)
from auwai_ingest.tables.reads import READS, CoverageRow, ReadRow
from auwai_ingest.tables.repos import ChangeRow, RepoRow
from auwai_ingest.tables.trees import BRANCHES, PLANS, SNAPSHOTS, BranchRow, PlanRow, SnapshotRow
from auwai_protocol import ids
from auwai_protocol.terms import status_order

Row = TypeVar("Row", bound=Any)


def _own(merge: Merge, row: Row) -> Row:
    own: Row = row._replace(repo_id=merge.repo_id)
    return own


async def _held(merge: Merge, table: Table[Row], column: str, rows: list[Row]) -> list[Row]:
    """This repository's rows that have the same `column` as one of these."""
    wanted = (getattr(row, column) for row in rows)
    return await table.find(merge.db, column, wanted, repo_id=merge.repo_id)


async def new_rows(table: Table[Any], merge: Merge, rows: list[Any]) -> None:
    await table.add(merge.db, [_own(merge, row) for row in rows])


async def snapshots(merge: Merge, rows: list[SnapshotRow]) -> None:
    await _interleave(merge, SNAPSHOTS, rows, "snapshot", "published_at")


async def plans(merge: Merge, rows: list[PlanRow]) -> None:
    await _interleave(merge, PLANS, rows, "plan_id", "created_at")


async def branches(merge: Merge, rows: list[BranchRow]) -> None:
    def head(*both: BranchRow) -> BranchRow:
        """As if they had been synced to one repository."""
        old, new = sorted(both, key=attrgetter("updated_at"))
        return new if leads(new, old) else old._replace(updated_at=new.updated_at)

    await _interleave(merge, BRANCHES, rows, "branch_key", "updated_at", head)


async def _interleave(
    merge: Merge,
    table: Table[Row],
    rows: list[Row],
    key: str,
    time: str,
    choose: Callable[[Row, Row], Row] = lambda held, _: held,
) -> None:
    """Number both sides' rows anew, so that the last is the latest. Each side keeps its order."""
    held = await table.select(merge.db, "WHERE repo_id = ? ORDER BY serial_no", [merge.repo_id])
    key_of = attrgetter(key)
    kept = {key_of(row): row for row in held}
    for row in rows:
        kept[key_of(row)] = choose(kept.get(key_of(row), row), row)
    newest_first = heapq.merge(held[::-1], rows[::-1], key=attrgetter(time), reverse=True)
    in_order = (kept[it] for it in reversed(dict.fromkeys(map(key_of, newest_first))))
    await table.put(
        merge.db, [_own(merge, row)._replace(serial_no=merge.next_serial()) for row in in_order]
    )


async def notes(merge: Merge, rows: list[NoteRow]) -> None:
    """A derived row is left to its finding or its fact."""
    rows = [row for row in rows if (row.version, row.state) != (DERIVED, "live")]
    stored = await _held(merge, NOTES, "note_id", rows)
    kept = {row.note_id: row for row in stored}
    barred = await purged_among(merge, [row.note_id for row in rows])
    for row in (it for it in rows if it.note_id not in barred):
        old = kept.get(row.note_id)
        if row.state == "purged" and old:
            continue
        if old is None or note_order(row) > note_order(old):
            new = _own(merge, row)
            kept[row.note_id] = new._replace(serial_no=(old or new).serial_no)
    for row in await save_notes(merge, stored, kept.values()):
        if row.state == "retracted":
            await remove_fact(merge, row)
    for row in (it for it in rows if it.state == "purged"):
        await purge(merge, row.note_id)


async def disputes(merge: Merge, rows: list[DisputeRow]) -> None:
    barred = await purged_among(merge, [row.note_id for row in rows])
    await new_rows(DISPUTES, merge, [row for row in rows if row.note_id not in barred])


async def history(merge: Merge, rows: list[EntryRow]) -> None:
    finding_ids = {row.finding_id for row in rows}
    held, barred = await Findings.of(merge, finding_ids), await purged_among(merge, finding_ids)
    for row in (it for it in rows if it.finding_id not in barred):
        held.add(row.entry)
    await held.save()


async def findings(merge: Merge, rows: list[FindingRow]) -> None:
    finding_ids = {row.finding_id for row in rows}
    held, barred = await Findings.of(merge, finding_ids), await purged_among(merge, finding_ids)
    for row in (it for it in rows if it.finding_id not in barred):
        old = held.rows.get(row.finding_id) or _own(merge, row)
        later = max(old, row, key=lambda it: status_order(it.status_version, it.status))
        held.rows[row.finding_id] = old._replace(
            status=later.status, status_version=later.status_version
        )
    await held.save()


async def facts(merge: Merge, rows: list[FactRow]) -> None:
    stored = await _held(merge, FACTS, "chunk_id", rows)
    known = {(it.chunk_id, it.owner, it.fact_key) for it in unpacked(stored)}
    new = [row for row in rows if (row.chunk_id, row.owner, row.fact_key) not in known]

    # A row with a digest has all of its chunk's extracted facts. One of release 1.0 has just one.
    digests = {row.chunk_id: row.digest for row in stored if row.source == "extractor"}
    extracted = [
        _own(merge, row)._replace(path_key=ids.path_key(merge.repo_id, row.path))
        for row in new
        if row.source == "extractor"
        and (row.chunk_id not in digests or not (row.digest or digests[row.chunk_id]))
    ]
    await FACTS.add(merge.db, extracted)
    await extracted_words.add(merge, extracted)

    stated = [row for row in new if row.source == "agent"]
    noted = await NOTES.find(
        merge.db, "note_id", (row.note_id for row in stated), repo_id=merge.repo_id
    )
    barred = {note.note_id for note in noted if note.state != "live"}
    added = [_own(merge, row) for row in stated if row.note_id not in barred]
    await save_facts(merge, stored, stored + added)


async def claims(merge: Merge, rows: list[ClaimRow]) -> None:
    stored = await _held(merge, CLAIMS, "claim_id", rows)
    known = {row.claim_id for row in stored}
    await save_claims(merge, [], [_own(merge, it) for it in rows if it.claim_id not in known])


async def reads(merge: Merge, rows: list[ReadRow]) -> None:
    held = {it[1:3]: it for it in await _held(merge, READS, "chunk_id", rows)}

    def both(row: ReadRow) -> ReadRow:
        merge.readers.add(row.reader)
        if (old := held.get(row[1:3])) is None or row.lines is None:
            return _own(merge, row)
        return old if old.lines is None else old.joined(row, old.lines + row.lines)

    await READS.put(merge.db, [*map(both, rows)])


async def coverage(merge: Merge, rows: list[CoverageRow]) -> None:
    for row in rows:
        merge.mark(row.chunk_id, row.content_id, gain=row.flags)


async def changes(merge: Merge, rows: list[ChangeRow]) -> None:
    """So that this repository's pullers get all that has come.

    A finding that release 1.0 purged has left only its row here.
    """
    named = {row.subject for row in rows if row.kind == "findings"}
    left = await FINDINGS.find(merge.db, "finding_id", named, repo_id=rows[0].repo_id)
    for finding_id in sorted(named - {row.finding_id for row in left}):
        await purge(merge, finding_id)
    for row in rows:
        if row.only_extracted:
            merge.announce_extracted(row.subject)
        else:
            merge.announce(row.kind, row.subject)


async def pin(merge: Merge, rows: list[RepoRow]) -> None:
    """Before the snapshots come. A repository that has its own keeps its default."""
    if await default_snapshot(merge.db, merge.repo_id) is None:
        merge.change_repo(pinned=rows[0].pinned)
