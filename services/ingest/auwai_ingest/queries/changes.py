"""`GET /v1/changes`: the subjects that changed after a cursor, each in its present state."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple, assert_never, get_args

from pydantic import TypeAdapter

from auwai_adapters.database import Connection, Database
from auwai_ingest import checkpoints
from auwai_ingest.queries.findings import histories_of, restorers_of
from auwai_ingest.queries.notes import disputes_of
from auwai_ingest.queries.scanning import only_repo
from auwai_ingest.queries.snapshots import places_in
from auwai_ingest.tables.facts import FACTS, unpacked
from auwai_ingest.tables.notes import ANCHORS, DERIVED, FINDINGS, NOTES, PLACEMENTS, NoteRow
from auwai_ingest.tables.reads import COVERAGE, coverage_key
from auwai_ingest.tables.repos import CHANGE_FEED, REPOS, ChangeRow, RepoRow
from auwai_protocol import coverage, limits
from auwai_protocol.changes import (
    AnchorChange,
    Change,
    Changes,
    ChangesQuery,
    ChunkFacts,
    ChunkFactsQuery,
    CoverageChange,
    FactsChange,
    FindingChange,
    NoteChange,
    SharedDispute,
    SharedEntry,
    SharedFact,
    SharedFinding,
    SharedNote,
)
from auwai_protocol.freshness import Cited
from auwai_protocol.history import Entry
from auwai_protocol.paging import KeyText, Serial, read_cursor, write_cursor
from auwai_protocol.payloads import AnchorData, NoteCitationData, NotePartData, PlacementData
from auwai_protocol.routes import Caller
from auwai_protocol.terms import ChangeKind, FirstChangeKind


class _Cursor(NamedTuple):
    history: KeyText  # with a dot and the epoch after it, if it has one
    serial_no: Serial


_CURSOR = TypeAdapter(_Cursor)
_PARTS, _CITATIONS = TypeAdapter(list[NotePartData]), TypeAdapter(list[NoteCitationData])
# A caller written for release 1.0 cannot parse a later kind, so those must be asked for by name.
_LATER_KINDS = sorted({*get_args(ChangeKind)} - {*get_args(FirstChangeKind)})
_MOST_READERS = 10
_MOST_RULINGS = 100  # of one anchor, the latest
_READERS = """
    SELECT chunk_id, author FROM chunk_reads WHERE repo_id = ? AND chunk_id IN ?
    GROUP BY chunk_id, author ORDER BY MIN(read_at), author
"""


async def changes(database: Database, caller: Caller, query: ChangesQuery) -> Changes:
    repo_id = await only_repo(database, caller, query.repo_id)
    given = read_cursor(_CURSOR, query.cursor) if query.cursor else _Cursor("", 0)

    async def read_page(db: Connection) -> Changes:
        (repo,) = await REPOS.find(db, "repo_id", [repo_id]) or [RepoRow(repo_id, "", 0)]
        repo.require_open()
        history, _, epoch = given.history.partition(".")
        place = history, epoch, given.serial_no
        goes_on = not given.history or await checkpoints.has_reached(db, repo, *place)
        is_reset = not goes_on or await checkpoints.is_lost(db, repo, query.checkpoint)
        after = 0 if is_reset else given.serial_no
        of_kind = "kind = ?" if query.kind else "kind NOT IN ?"
        # Most of these rows will be left out, so a page may pass over more than it can hold.
        most = limits.PAGE_ROWS if query.snapshot and query.kind == "facts" else query.limit
        rows = await CHANGE_FEED.select(
            db,
            f"WHERE repo_id = ? AND {of_kind} AND serial_no > ? AND serial_no <= ?"
            " ORDER BY serial_no LIMIT ?",
            [repo_id, query.kind or _LATER_KINDS, after, repo.last_serial, most + 1],
        )
        page = (await _lacked(db, repo_id, query.snapshot, rows[:most]))[: query.limit]
        last = page[-1:] if len(page) == query.limit else rows[:most][-1:]
        reached = last[0].serial_no if last else after
        subjects: dict[ChangeKind, list[str]] = defaultdict(list)
        for row in page:
            subjects[row.kind].append(row.subject)
        states = {kind: await _states(db, repo_id, kind, ids) for kind, ids in subjects.items()}
        lineage = f"{repo.history}.{repo.epoch}".removesuffix(".")
        return Changes(
            changes=[states[row.kind][row.subject] for row in page],
            next_cursor=write_cursor(_CURSOR, _Cursor(lineage, reached)),
            has_more=bool(rows) and rows[-1].serial_no > reached,
            reset=is_reset,
            checkpoint=checkpoints.checkpoint_of(repo, await db.now()),
            principal=caller.principal,
        )

    return await database.read(read_page)


async def chunk_facts(database: Database, caller: Caller, query: ChunkFactsQuery) -> ChunkFacts:
    repo_id = await only_repo(database, caller, query.repo_id)
    found = await database.read(lambda db: _facts(db, repo_id, query.chunk_ids))
    return ChunkFacts(changes=[*found.values()])


async def _lacked(
    db: Connection, repo_id: str, snapshot: str | None, rows: list[ChangeRow]
) -> list[ChangeRow]:
    """All but the changes that whoever has the snapshot has extracted for itself."""
    extracted = [row.subject for row in rows if row.only_extracted]
    had = await places_in(db, repo_id, snapshot, extracted) if snapshot else {}
    return [row for row in rows if not (row.only_extracted and row.subject in had)]


async def _states(
    db: Connection, repo_id: str, kind: ChangeKind, subjects: list[str]
) -> Mapping[str, Change]:
    match kind:
        case "facts":
            return await _facts(db, repo_id, subjects)
        case "findings":
            return await _findings(db, repo_id, subjects)
        case "coverage":
            return await _coverage(db, repo_id, subjects)
        case "notes":
            return await _notes(db, repo_id, subjects)
        case "anchors":
            return await _anchors(db, repo_id, subjects)
    assert_never(kind)


async def _facts(db: Connection, repo_id: str, chunk_ids: list[str]) -> dict[str, FactsChange]:
    facts = defaultdict(list)
    for row in unpacked(sorted(await FACTS.find(db, "chunk_id", chunk_ids, repo_id=repo_id))):
        facts[row.chunk_id].append(SharedFact.model_construct(**row._asdict()))
    return {each: FactsChange(chunk_id=each, facts=facts[each]) for each in chunk_ids}


async def _findings(db: Connection, repo_id: str, finding_ids: list[str]) -> dict[str, Change]:
    rows = await FINDINGS.find(db, "finding_id", finding_ids, repo_id=repo_id)
    findings = {row.finding_id: SharedFinding.model_construct(**row._asdict()) for row in rows}
    histories = await histories_of(db, repo_id, rows)
    restorers = await restorers_of(db, repo_id, findings)
    return {
        each: FindingChange.model_construct(
            finding_id=each,
            finding=findings.get(each),
            history=list(map(_shared_entry, histories[each])),
            restored_by=restorers.get(each),
        )
        for each in finding_ids
    }


def _shared_entry(entry: Entry) -> SharedEntry:
    anchor = entry.anchor and AnchorData.model_construct(**entry.anchor._asdict())
    fields: dict[str, Any] = entry._asdict() | {"anchor": anchor}
    return SharedEntry.model_construct(**fields)


async def _anchors(db: Connection, repo_id: str, anchor_ids: list[str]) -> dict[str, Change]:
    rulings: dict[str, list[PlacementData]] = defaultdict(list)
    ruled = await PLACEMENTS.find(db, "anchor_id", anchor_ids, repo_id=repo_id, is_ruling=1)
    for it in sorted(ruled, key=lambda it: -it.received_at):
        rulings[it.anchor_id].append(PlacementData.model_construct(**it.placement._asdict()))
    anchors = {
        row.anchor_id: AnchorData.model_construct(**Cited(*json.loads(row.anchor))._asdict())
        for row in await ANCHORS.find(db, "anchor_id", anchor_ids, repo_id=repo_id)
    }
    return {
        each: AnchorChange.model_construct(
            anchor_id=each, anchor=anchors.get(each), rulings=rulings[each][:_MOST_RULINGS]
        )
        for each in anchor_ids
    }


async def _notes(db: Connection, repo_id: str, note_ids: list[str]) -> dict[str, Change]:
    rows = await NOTES.find(db, "note_id", note_ids, repo_id=repo_id)
    notes = {row.note_id: _shared_note(row) for row in rows}
    purged = {row.note_id for row in rows if row.state == "purged"}
    disputes = await disputes_of(db, repo_id, note_ids)
    restorers = await restorers_of(db, repo_id, note_ids)
    return {
        each: NoteChange.model_construct(
            note_id=each,
            note=notes.get(each),
            disputes=[SharedDispute.model_construct(**row._asdict()) for row in disputes[each]],
            purged=each in purged,
            restored_by=restorers.get(each),
        )
        for each in note_ids
    }


def _shared_note(row: NoteRow) -> SharedNote | None:
    if row.version == DERIVED or row.state == "purged":
        return None
    lists: dict[str, Any] = {
        "parts": _PARTS.validate_json(row.parts or "[]"),
        "citations": _CITATIONS.validate_json(row.citations),
    }
    return SharedNote.model_construct(**row._asdict() | lists, retracted=row.state == "retracted")


async def _coverage(db: Connection, repo_id: str, chunk_ids: list[str]) -> dict[str, Change]:
    rows = await COVERAGE.find(db, "coverage_key", (coverage_key(repo_id, c) for c in chunk_ids))
    readers: dict[str, list[str]] = defaultdict(list)
    if read := [row.chunk_id for row in rows if row.flags & coverage.READ]:
        for chunk_id, author in await db.fetch(_READERS, [repo_id, read]):
            readers[chunk_id].append(author)
    return {
        row.chunk_id: CoverageChange(
            chunk_id=row.chunk_id,
            content_id=row.content_id,
            read=bool(row.flags & coverage.READ),
            complete=bool(row.flags & coverage.COMPLETE),
            has_fact=bool(row.flags & coverage.FACT),
            readers=readers[row.chunk_id][:_MOST_READERS],
        )
        for row in rows
    }
