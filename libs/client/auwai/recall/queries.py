"""What a query asks for, and how much each of its terms says."""

import math
import re
from typing import NamedTuple

from auwai.ledger import Ledger, chunks, note_search, notes, terms
from auwai.parsing.terms import terms_of
from auwai_protocol.words import CHAT

_MOST_TERMS = 24
_LEADING_CHUNKS = 12
# A corpus this large is assumed beside the real one, so that a few chunks or notes say little.
_PRIOR_CHUNKS, _PRIOR_NOTES = 50, 50


class Query(NamedTuple):
    """A question, as the terms that it asks for and the code that they lead to."""

    weights: dict[str, float]  # by term: 1 for the rarest, and near 0 for one that is everywhere
    names: list[str]  # the terms of its identifiers, such as `max_age`
    leads: dict[str, float]  # by content id, how well a chunk fits, up to 1
    held: dict[str, int]  # by term, how many notes have it


def understand(ledger: Ledger, text: str, within: str) -> Query:
    every = re.findall(r"\w+", text)
    words = [word for word in every if word.lower() not in CHAT]
    wanted = dict.fromkeys(term for word in words for term in terms_of(word))
    held = {term: note_search.frequency(ledger, term) for term in wanted}
    in_code = {term: terms.frequency(ledger, term) for term in wanted}
    all_chunks, all_notes = chunks.count(ledger) + _PRIOR_CHUNKS, notes.count(ledger) + _PRIOR_NOTES
    rarity = {
        term: (_rarity(in_code[term], all_chunks) + _rarity(held[term], all_notes)) / 2
        for term in wanted
    }
    weights = dict(sorted(rarity.items(), key=lambda item: -item[1])[:_MOST_TERMS])
    names = [found[0] for found in map(terms_of, words) if found[1:] and found[0] in weights]
    leads = _leads(ledger, [term for term in weights if in_code[term]], within)
    return Query(weights, names, leads, held)


def _rarity(held: int, total: int) -> float:
    """BM25's inverse frequency, over the greatest that it can be, so that size drops out."""
    return math.log((total + 1) / (held + 1)) / math.log(total + 1)


def _leads(ledger: Ledger, wanted: list[str], within: str) -> dict[str, float]:
    hits = list(terms.with_any(ledger, wanted, within, _LEADING_CHUNKS)) if wanted else []
    found = chunks.by_id(ledger, (hit.chunk_id for hit in hits))
    return {found[hit.chunk_id].content_id: 1 / place for place, hit in enumerate(hits, 1)}
