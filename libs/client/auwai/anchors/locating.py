"""What has become of an anchor's lines in this checkout."""

from functools import lru_cache

from auwai.anchors.agreement import as_placement, ruling_on
from auwai.anchors.location import Anchor, Location
from auwai.anchors.remembering import outside_its_chunk
from auwai.anchors.search import in_its_chunk
from auwai.checkout.past import Past
from auwai.ledger import Ledger, chunks, definitions
from auwai_protocol.freshness import Placement


def locate(ledger: Ledger, anchor: Anchor) -> Location:
    """This asks git nothing, so it may say `gone` of lines that were never on this branch."""
    if found := in_its_chunk(ledger, anchor):
        return found
    own = outside_its_chunk(ledger, anchor)
    return ruling_on(ledger, anchor, own) or own


def for_showing(ledger: Ledger, anchor: Anchor, found: Location) -> Location:
    """Tells which of the two it is, if `locate` has said `gone`."""
    if found.freshness != "gone":
        return found
    own = _by_history(ledger, anchor, found)
    return ruling_on(ledger, anchor, own) or own


def placement_of(ledger: Ledger, anchor: Anchor) -> Placement:
    """This ledger's own word, for the service to weigh against that of others."""
    own = in_its_chunk(ledger, anchor) or outside_its_chunk(ledger, anchor)
    return as_placement(ledger, anchor, _by_history(ledger, anchor, own))


def _by_history(ledger: Ledger, anchor: Anchor, found: Location) -> Location:
    """Code that was written and deleted here, and never committed, has gone like any other."""
    if found.freshness != "gone" or not anchor.path or not anchor.chunk_id:
        return found
    origin, name = chunks.last_known(ledger, anchor.chunk_id), None
    if chunks.whole_file(ledger, anchor.path):
        symbol = definitions.around(ledger, anchor.chunk_id, anchor.start_line)
        if not (name := (symbol or (origin and origin.symbol) or "").rpartition(".")[2]):
            return found
    past = past_of(ledger)
    is_foreign = not past.was_on_this_branch(anchor.path, name) and (
        origin is None or past.is_on_other_branch(anchor.path, name)
    )
    return found._replace(freshness="not_on_branch") if is_foreign else found


@lru_cache(maxsize=1)
def past_of(ledger: Ledger) -> Past:
    """Each call opens its ledger anew, and so sees the commits that were made before it."""
    return Past(ledger.root)
