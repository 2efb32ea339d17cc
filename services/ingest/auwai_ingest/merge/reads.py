"""A `read` event adds to a chunk's coverage. Each reader's session keeps one row for a chunk."""

from functools import cache

from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables import READS, ReadRow
from auwai_protocol import coverage, ids
from auwai_protocol.events import ReadEvent


async def merge_reads(merge: Merge, sent: list[Sent[ReadEvent]]) -> None:
    partial: dict[tuple[str, str], ReadRow] = {}
    complete: dict[tuple[str, str], ReadRow] = {}
    digest = cache(ids.digest)  # a reader sends many at once
    for event, principal in sent:
        read = event.data
        reader = digest(principal, event.author, read.session)
        merge.readers.add(reader)
        origin = read.session, event.snapshot, event.author, principal, merge.now
        row = ReadRow(merge.repo_id, read.chunk_id, reader, int(read.complete), *origin)
        (complete if read.complete else partial)[read.chunk_id, reader] = row
        gain = coverage.READ | (coverage.COMPLETE if read.complete else 0)
        merge.mark(read.chunk_id, read.content_id, gain=gain)
    await READS.add(merge.db, partial.values())  # never in place of a complete one
    await READS.put(merge.db, complete.values())
