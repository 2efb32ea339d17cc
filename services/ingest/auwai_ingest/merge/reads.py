"""A `read` event adds to a chunk's coverage. Each reader's session keeps one row for a chunk."""

from itertools import groupby
from operator import attrgetter

from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.reads import READS, ReadRow
from auwai_protocol import coverage, ids
from auwai_protocol.events import ReadEvent
from auwai_protocol.ranges import Ranges
from auwai_protocol.slices import slices

_Key = tuple[str, str]  # a chunk id and a reader

_KEYS_PER_QUERY = 500

# A reader sends many at once.
_origin = attrgetter("principal", "event.author", "event.data.session", "event.snapshot")


async def merge_reads(merge: Merge, sent: list[Sent[ReadEvent]]) -> None:
    partial: dict[_Key, ReadRow] = {}
    complete: dict[_Key, ReadRow] = {}
    with_lines: list[tuple[ReadRow, Ranges]] = []
    for (principal, author, session, snapshot), own in groupby(sent, _origin):
        reader = ids.digest(principal, author, session)
        merge.readers.add(reader)
        origin = session, snapshot, author, principal, merge.now
        for each in own:
            read = each.event.data
            chunk_id, is_complete = read.chunk_id, read.complete
            row = ReadRow(merge.repo_id, chunk_id, reader, int(is_complete), *origin)
            if read.lines is None:
                (complete if is_complete else partial)[chunk_id, reader] = row
            else:
                with_lines.append((row, read.lines))
            gain = coverage.READ | coverage.COMPLETE * is_complete
            merge.mark(chunk_id, read.content_id, gain=gain)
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
            held[key] = changed[key] = row.joined(earlier, had + lines)
    await READS.put(merge.db, changed.values())
