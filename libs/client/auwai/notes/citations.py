"""Where the lines that a note rests on are now, and what has become of them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from auwai.anchors.locating import for_showing, locate
from auwai.anchors.location import Anchor, Location
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks
from auwai_protocol.freshness import HOLDING, LOST, Cited, freshness_of, heir_among, summarised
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
        return self.freshness in HOLDING

    def touches(self, spans: Collection[Span]) -> bool:
        return self.freshness not in LOST and any(map(self.span.overlaps, spans))


class Judged(NamedTuple):
    """A citation now, and how many of its lines are still the same."""

    citation: NoteCitation
    same_lines: int
    lines: int


def anchor_of(cited: Cited) -> Anchor:
    return Anchor.of(cited)


def judge(ledger: Ledger, cited: Cited) -> Judged:
    if cited.contents:
        return _summarised(ledger, cited)
    freshness, span = locate(ledger, anchor_of(cited))
    citation = NoteCitation(*span, freshness)
    return Judged(citation, span.length * citation.holds, span.length)


def as_shown(ledger: Ledger, cited: Cited, citation: NoteCitation) -> NoteCitation:
    if cited.contents:
        return citation
    found = for_showing(ledger, anchor_of(cited), Location(citation.freshness, citation.span))
    return NoteCitation(*found.span, found.freshness)


def whole_freshness(citations: Sequence[NoteCitation]) -> Freshness:
    whole = freshness_of(each.freshness for each in citations)
    assert whole != "unjudged", "a ledger judges every citation"
    return whole


def _summarised(ledger: Ledger, cited: Cited) -> Judged:
    path: str | None = cited.path
    if chunks.whole_file(ledger, cited.path) is None:
        twins = (it for key in dict(cited.contents) for it in chunks.with_content(ledger, key))
        path = heir_among((twin.path, twin.length) for twin in twins)
    if path is None:
        recorded = anchor_of(cited).recorded
        return Judged(NoteCitation(*recorded, "gone"), 0, recorded.length)
    freshness, first, last, same, lines = summarised(cited, path, chunks.of_files(ledger, [path]))
    return Judged(NoteCitation(path, first, last, freshness), same, lines)
