"""Judging one citation: does it exist, is it current, and has this session seen it?"""

from typing import NamedTuple

from auwai.anchors.locating import locate
from auwai.anchors.location import Anchor, anchor_at
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks
from auwai.verify.seen_lines import SeenLines
from auwai_protocol.freshness import HOLDING
from auwai_protocol.terms import ClaimStatus


class Evidence(NamedTuple):
    """One citation, as it was judged."""

    status: ClaimStatus
    span: Span
    anchor: Anchor | None  # None if there were no such lines
    seen: bool


def examine(ledger: Ledger, seen: SeenLines, span: Span) -> Evidence:
    file = chunks.whole_file(ledger, span.path)
    if file is None or not 1 <= span.start_line <= span.end_line <= file.end_line:
        return Evidence("missing", span, None, seen=False)
    anchor = anchor_at(ledger, span)
    if seen.cover(span):
        return Evidence("verified", span, anchor, seen=True)
    status: ClaimStatus = "stale" if seen.had_other_text_at(span) else "unread"
    return Evidence(status, span, anchor, seen=False)


def examine_again(ledger: Ledger, seen: SeenLines, earlier: Evidence) -> Evidence:
    """The lines that were cited, wherever they are now."""
    if earlier.anchor is None:
        return earlier
    freshness, span = locate(ledger, earlier.anchor)
    if freshness not in HOLDING:
        if chunks.whole_file(ledger, span.path) is None:
            return earlier._replace(status="missing")
        return (
            earlier._replace(status="stale")
            if earlier.seen or earlier.status == "relayed"
            else earlier
        )
    if earlier.seen or seen.cover(span):
        return earlier._replace(status="verified", span=span, seen=True)
    return earlier._replace(span=span)
