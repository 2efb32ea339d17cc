"""Keeps what a ledger says of some lines in step with what the rest of its team says."""

from auwai.anchors.location import Anchor, Location, holds
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, anchors, chunks, files
from auwai_protocol.freshness import HOLDING, PRESENT, Placement, best_placement


def as_placement(ledger: Ledger, anchor: Anchor, found: Location) -> Placement:
    home = files.id_of(ledger, anchor.path)
    there = files.id_of(ledger, found.span.path) if found.freshness in PRESENT else ""
    had_text = chunks.last_known(ledger, anchor.chunk_id or "") is not None
    return Placement(anchor.anchor_id, home, there, found.freshness, *found.span, had_text)


def ruling_on(ledger: Ledger, anchor: Anchor, own: Location) -> Location | None:
    """What the service says, where ledgers have disagreed about these very files.

    Another ledger may have seen the old text, or an edit that this one missed. That the lines are
    the same is never taken on trust.
    """
    if not (rulings := anchors.rulings_on(ledger, anchor.anchor_id)):
        return None
    mine = as_placement(ledger, anchor, own)
    fitting = {
        each.key: each
        for each in rulings
        if each.home == mine.home
        and (not each.is_elsewhere or each.file_id == files.id_of(ledger, each.path))
        and (each.freshness not in HOLDING or holds(ledger, anchor, Span(*each.verdict[1:])))
    }
    best = best_placement(({mine.key: mine} | fitting).values())
    return Location(best.freshness, Span(*best.verdict[1:])) if best and best is not mine else None
