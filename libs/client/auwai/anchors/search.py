"""One ledger's own search for an anchor's lines."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from auwai.anchors.candidates import chunks_with_line, renamed_to
from auwai.anchors.location import Anchor, Location, holds
from auwai.checkout.spans import Chunk, Span, in_chunk
from auwai.ledger import Ledger, chunks, definitions, former_chunks
from auwai.parsing.fingerprints import OPENING_CHARS, lines_hash, opening

_DISTINCTIVE_LINES = 3  # fewer may well occur in another file by chance


class Outcome(NamedTuple):
    """What a search has found, and what tells whether a later one could find otherwise."""

    location: Location
    searched: str  # the anchor's file, or the one that it was renamed to
    lines_hash: str | None
    is_nowhere_else: bool  # no other file has the lines


def in_its_chunk(ledger: Ledger, anchor: Anchor) -> Location | None:
    """None if the snapshot lacks the anchor's chunk."""
    wanted = [anchor.chunk_id or ""]
    for chunk in (chunks.by_id(ledger, wanted) or former_chunks.by_id(ledger, wanted)).values():
        span = anchor.span_in(chunk)
        return Location("fresh" if holds(ledger, anchor, span) else "changed", span)
    return None


def search_for(ledger: Ledger, anchor: Anchor, *, is_nowhere_else: bool) -> Outcome:
    """`is_nowhere_else` is from an earlier outcome, and spares a pass over the tree."""
    return _Search(ledger, anchor, is_nowhere_else).outcome()


class _Search:
    """A search for the lines of a chunk that has left the tree.

    Only chunks that arrived after it can have inherited them: the same lines in an older chunk are
    other code that happens to look alike. A pulled finding's chunk may never have been here, and
    then the name of the definition around its lines, from the team's facts, tells the two apart.
    """

    def __init__(self, ledger: Ledger, anchor: Anchor, is_nowhere_else: bool) -> None:
        self._ledger, self._anchor, self._is_nowhere_else = ledger, anchor, is_nowhere_else
        self._origin = chunks.last_known(ledger, anchor.chunk_id or "")
        self._old = chunks.lines_of(ledger, self._origin) if self._origin else []
        if not anchor.lines_hash and anchor.end_line <= len(self._old):  # as release 1.0 sends some
            own = self._old[anchor.start_line - 1 : anchor.end_line]
            self._anchor = anchor._replace(lines_hash=lines_hash(own))
        self._since = chunks.arrival(ledger, anchor.chunk_id)
        self._definition = definitions.around(ledger, anchor.chunk_id, anchor.start_line)

    def outcome(self) -> Outcome:
        path = self._anchor.path
        if chunks.whole_file(self._ledger, path) is None:
            path = renamed_to(self._ledger, path, self._since, self._definition) or path
        found = self._starting_in(path)
        return Outcome(found, path, self._anchor.lines_hash, self._is_nowhere_else)

    def _starting_in(self, path: str) -> Location:
        ledger, anchor = self._ledger, self._anchor
        file, nearby = chunks.whole_file(ledger, path), chunks.arrived_in(ledger, path, self._since)
        traced, deleted = self._trace(nearby)
        if traced and anchor.lines_hash and holds(ledger, anchor, traced):
            return self._found(traced)
        for chunk in chunks.with_content(ledger, anchor.content_id, self._since):
            if holds(ledger, anchor, span := anchor.span_in(chunk)):
                return self._found(span)
        gone = file is None or deleted or self._lost_its_symbol(file)
        is_distinctive = anchor.end_line - anchor.start_line + 1 >= _DISTINCTIVE_LINES
        if gone and is_distinctive:
            self._definition = None  # it may have been renamed, and the lines speak for themselves
        if same := self._match(nearby):
            return self._found(same)
        stayed = not (self._origin or gone) and self._definition
        if (gone or is_distinctive) and not stayed and (same := self._match_beyond(path)):
            return self._found(same)
        if gone:
            return Location("gone", anchor.recorded)
        return Location("changed", traced or anchor.recorded._replace(path=path))

    def _found(self, span: Span) -> Location:
        return Location("fresh" if span.path == self._anchor.path else "moved", span)

    def _match_beyond(self, path: str) -> Span | None:
        candidates = [] if self._is_nowhere_else else self._beyond(path)
        self._is_nowhere_else = not any(self._matches(candidates))
        return None if self._is_nowhere_else else self._match(candidates)

    def _beyond(self, path: str) -> list[Chunk]:
        anchor = self._anchor
        if not anchor.lines_hash:
            return []
        if self._origin:
            longest = max(self._old[anchor.start_line - 1 : anchor.end_line], key=len, default="")
            return chunks.arrived_outside(self._ledger, path, self._since, longest)
        found = chunks_with_line(self._ledger, anchor.lines_hash[:OPENING_CHARS])
        return [chunk for chunk in found if chunk.path != path]

    def _numbered(self, candidates: list[Chunk]) -> Iterator[tuple[str, int, str]]:
        for chunk in candidates:
            for number, line in enumerate(chunks.lines_of(self._ledger, chunk), chunk.start_line):
                yield chunk.path, number, line

    def _trace(self, nearby: list[Chunk]) -> tuple[Span | None, bool]:
        """Where a diff puts the first line, and whether it shows all the lines deleted."""
        new = list(self._numbered(nearby))
        row, last = self._anchor.start_line - 1, min(self._anchor.end_line, len(self._old))
        diff = SequenceMatcher(None, self._old, [line for *_, line in new])
        for change, old_first, old_stop, new_first, new_stop in diff.get_opcodes():
            if old_first <= row < old_stop:
                if change == "delete":
                    return None, last <= old_stop
                path, number, _ = new[min(new_first + row - old_first, new_stop - 1)]
                return self._anchor.span_from(path, number), False
        return None, False

    def _match(self, candidates: list[Chunk]) -> Span | None:
        """Without the old text, one of several places with the same lines would be a guess."""
        places = self._matches(candidates)
        if self._origin:
            return next(places, None)
        fitting = [span for span in places if self._definition in (None, self._around(span))]
        if self._anchor.recorded in fitting:
            return self._anchor.recorded
        return fitting[0] if len(fitting) == 1 else None

    def _around(self, span: Span) -> str | None:
        chunk = chunks.overlapping(self._ledger, span)[0]
        return definitions.around(self._ledger, chunk.chunk_id, in_chunk(chunk, span)[0])

    def _matches(self, candidates: list[Chunk]) -> Iterator[Span]:
        """Places with the same lines. There are none if the old chunk had those lines twice."""
        anchor = self._anchor
        own = self._old[anchor.start_line - 1 : anchor.end_line]
        starts = (row for row, line in enumerate(self._old) if own and line == own[0])
        if not anchor.lines_hash or sum(self._old[r : r + len(own)] == own for r in starts) > 1:
            return
        for chunk in candidates:
            lines = chunks.lines_of(self._ledger, chunk)
            for row, line in enumerate(lines):
                if line == own[0] if own else anchor.lines_hash.startswith(opening(line)):
                    span = anchor.span_from(chunk.path, chunk.start_line + row)
                    there = lines[row : row + span.length]
                    if len(there) < span.length:
                        there = chunks.lines_at(self._ledger, span)
                    if lines_hash(there) == anchor.lines_hash:
                        yield span

    def _lost_its_symbol(self, file: Span) -> bool:
        """Whether the file has neither the old lines' symbol nor the first of them."""
        symbol = self._definition or (self._origin and self._origin.symbol)
        if not symbol:
            return False
        now = "\n".join(chunks.lines_at(self._ledger, file))
        first = self._old[self._anchor.start_line - 1 : self._anchor.start_line]
        name = re.escape(symbol.rpartition(".")[2])
        return not re.search(rf"(?<!\w){name}(?!\w)", now) and set(first).isdisjoint(
            now.split("\n")
        )
