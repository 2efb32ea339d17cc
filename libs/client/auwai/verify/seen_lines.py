"""Which lines of the checkout a session has seen, wherever they were when it did."""

from collections import defaultdict
from functools import cache, cached_property

from auwai.anchors.lines import surviving
from auwai.checkout.spans import Chunk, Ranges, Span, in_chunk, in_file, numbers_in
from auwai.ledger import Ledger, chunks, credit, leases, reads, sightings


class SeenLines:
    """One session's reads and sightings. A line stays seen for as long as it is unchanged."""

    def __init__(self, ledger: Ledger, session: str) -> None:
        self._ledger, self._session = ledger, session
        self._carried, self._stayed = cache(self._carried_into), cache(self._stayed_in_file)

    def cover(self, span: Span) -> bool:
        """An empty line between lines that it saw says nothing."""
        if lacking := self._lacking(span):
            lacking -= self._carried(span.path)
        if not lacking or lacking & {span.start_line, span.end_line}:
            return not lacking
        lines = enumerate(chunks.lines_at(self._ledger, span), span.start_line)
        return not any(text.strip() for number, text in lines if number in lacking)

    def had_other_text_at(self, span: Span) -> bool:
        """Whether the session saw these lines, by their numbers, before they changed."""
        spans = (it for chunk, ranges in self._old.items() for it in in_file(chunk, ranges))
        return any(map(span.overlaps, spans))

    def _lacking(self, span: Span) -> set[int]:
        ledger, session, lacking = self._ledger, self._session, set[int]()
        for chunk in chunks.overlapping(ledger, span):
            if chunk.chunk_id not in self._piped:
                had = reads.seen(ledger, session, chunk) + sightings.of_chunk(
                    ledger, session, chunk
                )
                rows = set(numbers_in([in_chunk(chunk, span)])).difference(numbers_in(had))
                lacking.update(chunk.start_line + row - 1 for row in rows)
        return lacking

    @cached_property
    def _piped(self) -> set[str]:
        """A command of `fullread run` may cite its segment, though its reads wait for success."""
        return set(leases.piped_chunk_ids(self._ledger, self._session))

    @cached_property
    def _old(self) -> dict[Chunk, Ranges]:
        """What it saw of chunks that have left the tree."""
        old = defaultdict[Chunk, Ranges](list)
        for read in reads.of_old_text(self._ledger, self._session):
            old[read.chunk] += read.ranges
        for chunk, ranges in sightings.of_old_text(self._ledger, self._session):
            old[chunk] += ranges
        return old

    def _carried_into(self, path: str) -> set[int]:
        """The numbers of the file's lines that the session saw in old chunks."""
        numbers = set[int]()
        for old, ranges in self._old.items():
            now = self._rows_now(old, path)
            numbers.update(now[row - 1] for row in numbers_in(ranges) if row - 1 in now)
        return numbers

    def _rows_now(self, old: Chunk, path: str) -> dict[int, int]:
        """A line that is still in its own file has not moved, so a copy of it earns nothing."""
        if holder := credit.holder(self._ledger, old):
            lines = range(holder.start_line, holder.end_line + 1)
            return dict(enumerate(lines)) if holder.path == path else {}
        if path == old.path:
            return self._stayed(old)
        return self._found_in(old, path, self._stayed(old))

    def _stayed_in_file(self, old: Chunk) -> dict[int, int]:
        return self._found_in(old, old.path, {})

    def _found_in(self, old: Chunk, path: str, elsewhere: dict[int, int]) -> dict[int, int]:
        """Only a chunk that arrived later can have taken its lines over."""
        ledger = self._ledger
        heirs = chunks.arrived_in(ledger, path, chunks.arrival(ledger, old.chunk_id))
        numbers = [n for chunk in heirs for n in range(chunk.start_line, chunk.end_line + 1)]
        texts = [line for chunk in heirs for line in chunks.lines_of(ledger, chunk)]
        rows = surviving(chunks.lines_of(ledger, old), texts, elsewhere) if heirs else {}
        return {row: numbers[row_now] for row, row_now in rows.items()}
