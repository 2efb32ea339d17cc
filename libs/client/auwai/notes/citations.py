"""Where the lines that a note rests on are now, and what has become of them."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from auwai.anchors.anchor import Anchor, locate
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks
from auwai.ledger.notes import Cited
from auwai_protocol.terms import Freshness


class NoteCitation(NamedTuple):
    """Lines that a note rests on, where they are now."""

    path: str
    start_line: int
    end_line: int
    freshness: Freshness

    @property
    def span(self) -> Span:
        return Span(self.path, self.start_line, self.end_line)

    @property
    def holds(self) -> bool:
        return self.freshness in ("fresh", "moved")

    def touches(self, spans: Collection[Span]) -> bool:
        return self.freshness != "gone" and any(map(self.span.overlaps, spans))


class Judged(NamedTuple):
    """A citation now, and how many of its lines are still the same."""

    citation: NoteCitation
    same_lines: int
    lines: int


def anchor_of(cited: Cited) -> Anchor:
    return Anchor(*cited[:-1])


def judge(ledger: Ledger, cited: Cited) -> Judged:
    if cited.contents:
        return _summarised(ledger, cited)
    freshness, span = locate(ledger, anchor_of(cited))
    citation = NoteCitation(*span, freshness)
    return Judged(citation, span.length * citation.holds, span.length)


def freshness_of(citations: Sequence[NoteCitation]) -> Freshness:
    """That of a whole note. It has gone only once all its lines have."""
    states = {each.freshness for each in citations}
    if states <= {"fresh", "moved"}:
        return "moved" if "moved" in states else "fresh"
    return "gone" if states == {"gone"} else "changed"


def _summarised(ledger: Ledger, cited: Cited) -> Judged:
    """A summary's file is judged by its chunks. Code that was added among them is a change too."""
    then, recorded = dict(cited.contents), anchor_of(cited).recorded
    path = cited.path
    if chunks.whole_file(ledger, path) is None:
        twins = (twin for content_id in then for twin in chunks.with_content(ledger, content_id))
        sizes = Counter[str]()
        for twin in twins:
            sizes[twin.path] += twin.length
        if not sizes:
            return Judged(NoteCitation(*recorded, "gone"), 0, recorded.length)
        ((path, _),) = sizes.most_common(1)
    held = chunks.of_files(ledger, [path])
    same = [chunk for chunk in held if chunk.content_id in then]
    lines, kept = sum(size for _, size in cited.contents), sum(chunk.length for chunk in same)
    if same and kept == lines == same[-1].end_line - same[0].start_line + 1:
        span = Span(path, same[0].start_line, same[-1].end_line)
        return Judged(NoteCitation(*span, "fresh" if path == cited.path else "moved"), kept, lines)
    last = held[-1].end_line if held else 1
    span = Span(path, min(recorded.start_line, last), min(recorded.end_line, last))
    return Judged(NoteCitation(*span, "changed"), min(kept, lines - 1), lines)
