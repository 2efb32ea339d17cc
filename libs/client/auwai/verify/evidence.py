"""Judging one citation: does it exist, is it current, and did this session read it?"""

from typing import NamedTuple

from auwai.anchors.anchor import Anchor, anchor_at, locate
from auwai.checkout.spans import Span, in_file, overlap
from auwai.ledger import Ledger, chunks, leases, reads
from auwai_protocol.terms import ClaimStatus


class Evidence(NamedTuple):
    """One citation, as it was judged."""

    status: ClaimStatus
    span: Span
    anchor: Anchor | None  # None if there were no such lines
    seen: bool


def examine(ledger: Ledger, session: str, span: Span) -> Evidence:
    file = chunks.whole_file(ledger, span.path)
    if file is None or not 1 <= span.start_line <= span.end_line <= file.end_line:
        return Evidence("missing", span, None, seen=False)
    anchor = anchor_at(ledger, span)
    if _was_given(ledger, session, span):
        return Evidence("verified", span, anchor, seen=True)
    status: ClaimStatus = "stale" if _read_before_change(ledger, session, span) else "unread"
    return Evidence(status, span, anchor, seen=False)


def examine_again(ledger: Ledger, session: str, earlier: Evidence) -> Evidence:
    """The lines that were cited, wherever they are now."""
    if earlier.anchor is None:
        return earlier
    freshness, span = locate(ledger, earlier.anchor)
    if freshness in ("changed", "gone"):
        if chunks.whole_file(ledger, span.path) is None:
            return earlier._replace(status="missing")
        return (
            earlier._replace(status="stale")
            if earlier.seen or earlier.status == "relayed"
            else earlier
        )
    if earlier.seen or _was_given(ledger, session, span):
        return earlier._replace(status="verified", span=span, seen=True)
    return earlier._replace(span=span)


def _was_given(ledger: Ledger, session: str, span: Span) -> bool:
    """A command of `fullread run` may cite its segment, though the reads wait for its success."""
    if reads.has_seen(ledger, session, span):
        return True
    piped = leases.piped_chunk_ids(ledger, session)
    return bool(piped) and all(
        chunk.chunk_id in piped or reads.has_seen(ledger, session, overlap(chunk, span))
        for chunk in chunks.overlapping(ledger, span)
    )


def _read_before_change(ledger: Ledger, session: str, span: Span) -> bool:
    return any(
        old.start_line <= span.end_line and span.start_line <= old.end_line
        for _, chunk, ranges in reads.of_old_text(ledger, session, span.path)
        for old in in_file(chunk, ranges)
    )
