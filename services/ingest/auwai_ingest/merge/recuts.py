"""Keeps the credit of a file in step, where two chunker versions cut it differently.

A manifest gives both cuts. From then on, what is read in either counts in the other.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from auwai_ingest.merge.state import Merge
from auwai_ingest.tables.reads import COVERAGE, READS, ReadRow, coverage_key
from auwai_ingest.tables.trees import OTHER_CUTS, OVERLAPS, OtherCutRow, OverlapRow
from auwai_protocol import ids
from auwai_protocol.coverage import COMPLETE, READ
from auwai_protocol.payloads import ManifestFile
from auwai_protocol.recuts import Overlap, overlaps
from auwai_protocol.slices import slices

_IDS_PER_QUERY = 500
# Only columns that the index holds, or SQLite scans the repository instead.
_TOUCHED = "SELECT overlap_id FROM chunk_overlaps WHERE repo_id = ? AND source_id IN ?"


async def store_recuts(merge: Merge, files: Iterable[ManifestFile]) -> None:
    """Credit that the service has already is carried over at once."""
    places, found = [], dict[str, Overlap]()
    for file in (each for each in files if each.former_chunks):
        for cut, other in ((file.chunks, file.former_chunks), (file.former_chunks, file.chunks)):
            key = merge.repo_id, ids.file_id(file.path, (chunk.chunk_id for chunk in cut))
            slot, own = ids.slot(file.path), {chunk.chunk_id for chunk in cut}
            places += [
                OtherCutRow(*key, it.chunk_id, slot, it.start_line, it.end_line)
                for it in other
                if it.chunk_id not in own
            ]
            found |= {ids.digest(it.chunk_id, *it.sources): it for it in overlaps(cut, other)}
    if not found:
        return
    await OTHER_CUTS.add(merge.db, places)
    known = await OVERLAPS.find(merge.db, "overlap_id", found, repo_id=merge.repo_id)
    new = {key: found[key] for key in sorted(found.keys() - {row.overlap_id for row in known})}
    await OVERLAPS.add(
        merge.db,
        (
            OverlapRow(merge.repo_id, key, source, int(is_inside), each.chunk_id, each.content_id)
            for key, each in new.items()
            for source, is_inside in each.sources.items()
        ),
    )
    await _carry(merge, new.values(), readers=None)


async def carry_marks(merge: Merge) -> None:
    """Carry over what this transaction has added to coverage. Call it after the last event."""
    db, repo_id = merge.db, merge.repo_id
    keys: list[str] = []
    for piece in slices(sorted(merge.marked), _IDS_PER_QUERY):
        keys += [row[0] for row in await db.fetch(_TOUCHED, [repo_id, piece])]
    found: dict[str, Overlap] = {}
    for row in await OVERLAPS.find(db, "overlap_id", keys, repo_id=repo_id):
        each = found.setdefault(row.overlap_id, Overlap(row.chunk_id, row.content_id, {}))
        each.sources[row.source_id] = bool(row.is_inside)
    if found:
        await _carry(merge, found.values(), merge.readers)


async def _carry(merge: Merge, found: Collection[Overlap], readers: Collection[str] | None) -> None:
    """The team's flags may come from several readers, while each has only its own reads."""
    sources = {source for each in found for source in each.sources}
    rows = await COVERAGE.find(
        merge.db, "coverage_key", (coverage_key(merge.repo_id, it) for it in sources)
    )
    flags = merge.with_marks({row.chunk_id: row.flags for row in rows})
    reads: dict[str, list[ReadRow]] = defaultdict(list)
    for read in await _reads(merge, sources, readers):
        reads[read.chunk_id].append(read)

    carried: list[ReadRow] = []
    for each in found:
        if gain := each.carried(flags):
            merge.mark(each.chunk_id, each.content_id, gain=gain)
            carried += _carried_reads(each, (it for key in each.sources for it in reads[key]))
    await READS.add(merge.db, (read for read in carried if read.lines is not None))
    await READS.put(merge.db, {read[:3]: read for read in carried if read.lines is None}.values())


async def _reads(
    merge: Merge, chunk_ids: set[str], readers: Collection[str] | None
) -> list[ReadRow]:
    if readers is None:
        return await READS.find(merge.db, "chunk_id", chunk_ids, repo_id=merge.repo_id)
    found, where = [], "WHERE repo_id = ? AND chunk_id IN ? AND reader IN ?"
    for chunks in slices(sorted(chunk_ids), _IDS_PER_QUERY):
        for some in slices(sorted(readers), _IDS_PER_QUERY):
            found += await READS.select(merge.db, where, [merge.repo_id, chunks, some])
    return found


def _carried_reads(overlap: Overlap, reads: Iterable[ReadRow]) -> Iterable[ReadRow]:
    by_reader = defaultdict(list)
    for read in reads:
        by_reader[read.reader].append(read)
    for own in by_reader.values():
        if gain := overlap.carried({it.chunk_id: READ | COMPLETE * it.complete for it in own}):
            latest = max(own, key=lambda read: read.read_at)
            yield latest._replace(
                chunk_id=overlap.chunk_id,
                complete=int(bool(gain & COMPLETE)),
                # Lines count from their own chunk's first, so they say nothing of this one.
                line_ranges="[]" if any(read.line_ranges for read in own) else None,
            )
