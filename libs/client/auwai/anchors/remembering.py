"""Keeps the outcome of each search for an anchor's lines, which takes a diff or more."""

from auwai.anchors.location import Anchor, Location
from auwai.anchors.search import Outcome, search_for
from auwai.ledger import Ledger, chunks, grounds, locations
from auwai.ledger.grounds import Ground
from auwai.ledger.locations import StoredLocation
from auwai.parsing.fingerprints import OPENING_CHARS


def outside_its_chunk(ledger: Ledger, anchor: Anchor) -> Location:
    """Lines that were found unchanged in their own file stay with the chunk that has them."""
    anchor_id = anchor.anchor_id
    kept = locations.get(ledger, anchor_id)
    if kept and (found := _still_at(ledger, anchor, kept)):
        return found
    index_runs = ledger.meta["index_runs"]
    outcome = search_for(ledger, anchor, is_nowhere_else=bool(kept and kept.is_nowhere_else))
    freshness, span = outcome.location
    sought = anchor_id, anchor.chunk_id, anchor.path, outcome.lines_hash, span.length
    match chunks.overlapping(ledger, span) if freshness == "fresh" else []:
        case [holder]:
            row, rests_on = span.start_line - holder.start_line + 1, set[Ground]()
            stored = StoredLocation(*sought, freshness, span.path, row, holder.chunk_id, False)
        case _:
            rests_on = _grounds_of(ledger, anchor, outcome)
            place = span.path, span.start_line, None
            stored = StoredLocation(*sought, freshness, *place, outcome.is_nowhere_else)
    locations.keep(ledger, stored, rests_on, index_runs)
    return outcome.location


def _still_at(ledger: Ledger, anchor: Anchor, kept: StoredLocation) -> Location | None:
    above = 0
    if kept.holder:
        if not (holder := chunks.by_id(ledger, [kept.holder]).get(kept.holder)):
            return None
        above = holder.start_line - 1
    span = anchor.span_from(kept.path, above + kept.start_line)
    return Location(kept.freshness, span) if kept.freshness else None


def _grounds_of(ledger: Ledger, anchor: Anchor, outcome: Outcome) -> set[Ground]:
    found = grounds.of("path", [anchor.path, outcome.searched, outcome.location.span.path])
    found |= grounds.of("content", [anchor.content_id])
    found |= grounds.of("opening", [(outcome.lines_hash or "")[:OPENING_CHARS]])
    if chunks.whole_file(ledger, anchor.path) is None:
        found |= grounds.of("file_name", [anchor.path.rpartition("/")[2]])
    if chunks.last_known(ledger, anchor.chunk_id or "") is None:
        found |= grounds.of("chunk", [anchor.chunk_id])
    return found
