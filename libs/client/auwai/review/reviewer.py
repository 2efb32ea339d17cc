"""Which lines a reviewer has read.

A read counts for the chunk that it was of, and for no later one. `verify` is more lenient, but a
line that was seen before its neighbours were deleted or reordered is no evidence of that change.
The service, which has no text, can apply this rule too, so a reviewer and a CI job agree.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auwai.checkout.spans import Chunk, Ranges, Span, numbers_in
from auwai.ledger import chunks, reads
from auwai.workspace import Workspace
from auwai_protocol.slices import slices

_PRINCIPAL = "principal:"

ReadLines = defaultdict[str, set[int]]  # their numbers, by path


class Reviewer(NamedTuple):
    """An author or a principal, or without a name the caller's session."""

    name: str | None
    remote: bool  # whether the reads at the service count too

    @property
    def principal(self) -> str | None:
        """Any writer may call itself any author, so a gate can insist on a principal."""
        name = self.name or ""
        return name.removeprefix(_PRINCIPAL) or None if name.startswith(_PRINCIPAL) else None

    def in_words(self, work: Workspace) -> str:
        return self.name or f"session {work.session.name}"


def chunks_around(work: Workspace, spans: Iterable[Span]) -> dict[str, Chunk]:
    return {it.chunk_id: it for span in spans for it in chunks.overlapping(work.ledger, span)}


def lines_read(work: Workspace, reviewer: Reviewer, wanted: dict[str, Chunk]) -> ReadLines:
    """Those of the `wanted` chunks. Lines that it only wrote, or saw in a search, are not read."""
    had = list(_in_ledger(work, reviewer, wanted))
    if reviewer.remote:
        had += _at_service(work, reviewer, wanted)
    numbers = ReadLines(set)
    for chunk, ranges in had:
        rows = numbers_in((first, min(last, chunk.length)) for first, last in ranges)
        numbers[chunk.path].update(chunk.start_line + row - 1 for row in rows)
    return numbers


def has_all(numbers: ReadLines, span: Span) -> bool:
    return numbers[span.path].issuperset(numbers_in([span[1:]]))


def _in_ledger(
    work: Workspace, reviewer: Reviewer, wanted: dict[str, Chunk]
) -> Iterator[tuple[Chunk, Ranges]]:
    for read in reads.of_chunks(work.ledger, wanted) if not reviewer.principal else ():
        session, author = read.reader
        if author == reviewer.name if reviewer.name else session == work.session.name:
            yield wanted[read.chunk.chunk_id], read.ranges


def _at_service(
    work: Workspace, reviewer: Reviewer, wanted: dict[str, Chunk]
) -> Iterator[tuple[Chunk, Ranges]]:
    """Every teammate has a session `default`, so there a session is one author's."""
    from auwai.sync.service import Service
    from auwai_protocol import limits, routes
    from auwai_protocol.reads import ReadsQuery

    service, by = Service(work), reviewer.principal or reviewer.name or work.author
    session = None if reviewer.name else work.session.name
    for piece in slices(wanted, limits.PAGE_ROWS):
        query = ReadsQuery(repo_id=service.repo_id, chunk_ids=piece, by=by, session=session)
        for read in service.call(routes.READS, query).reads:
            chunk = wanted.get(read.chunk_id)
            if chunk and reviewer.principal in (None, read.principal):
                yield chunk, [(1, chunk.length)] if read.lines is None else read.lines
