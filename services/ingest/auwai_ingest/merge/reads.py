"""A `read` event adds to a chunk's coverage. Each reader's session keeps one row for a chunk."""

import json
from functools import cache

from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables import READS, ReadRow
from auwai_protocol import coverage, ids, limits
from auwai_protocol.events import ReadEvent
from auwai_protocol.ranges import Ranges, merged
from auwai_protocol.slices import slices

_Key = tuple[str, str]  # a chunk id and a reader

_KEYS_PER_QUERY = 500


async def merge_reads(merge: Merge, sent: list[Sent[ReadEvent]]) -> None:
    partial: dict[_Key, ReadRow] = {}
    complete: dict[_Key, ReadRow] = {}
    with_lines: list[tuple[ReadRow, Ranges]] = []
    digest = cache(ids.digest)  # a reader sends many at once
    for event, principal, *_ in sent:
        read = event.data
        reader = digest(principal, event.author, read.session)
        merge.readers.add(reader)
        origin = read.session, event.snapshot, event.author, principal, merge.now
        row = ReadRow(merge.repo_id, read.chunk_id, reader, int(read.complete), *origin)
        if read.lines is None:
            (complete if read.complete else partial)[read.chunk_id, reader] = row
        else:
            with_lines.append((row, read.lines))
        gain = coverage.READ | (coverage.COMPLETE if read.complete else 0)
        merge.mark(read.chunk_id, read.content_id, gain=gain)
    await READS.add(merge.db, partial.values())  # never in place of one that says more
    await READS.put(merge.db, complete.values())
    for piece in slices(with_lines, _KEYS_PER_QUERY):
        await _add_lines(merge, piece)


async def _add_lines(merge: Merge, reads: list[tuple[ReadRow, Ranges]]) -> None:
    """Lines only add up, so events may come in any order, and from several checkouts."""
    chunk_ids, readers = {row.chunk_id for row, _ in reads}, {row.reader for row, _ in reads}
    stored = await READS.select(
        merge.db,
        "WHERE repo_id = ? AND chunk_id IN ? AND reader IN ?",
        [merge.repo_id, sorted(chunk_ids), sorted(readers)],
    )
    held = {(row.chunk_id, row.reader): row for row in stored}
    changed: dict[_Key, ReadRow] = {}
    for row, lines in reads:
        key = row.chunk_id, row.reader
        earlier = held.get(key) or row._replace(complete=0)
        if (had := earlier.lines) is not None:
            held[key] = changed[key] = row._replace(
                complete=max(row.complete, earlier.complete),
                line_ranges=json.dumps(merged(had + lines)[: limits.RANGES_PER_READ]),
            )
    await READS.put(merge.db, changed.values())
