"""The few dozen notes that are worth ranking, found by their terms and by the code they cite."""

from collections import defaultdict

from auwai.checkout.spans import lies_in
from auwai.ledger import Ledger, note_search
from auwai.recall.queries import Query
from auwai.recall.ranking import Signals, assess

_BY_TERMS, _BY_CODE = 60, 20
_MOST_POSTINGS = 8000  # BM25 weighs every note that has a term, so the commonest are left out


def assessed(ledger: Ledger, query: Query, within: str, wanted: int) -> dict[str, Signals]:
    """By note id, the newest first among equals."""
    rarest, postings = list[str](), 0
    for term in sorted(filter(query.held.get, query.weights), key=query.held.__getitem__):
        postings += query.held[term]
        if postings <= _MOST_POSTINGS or not rarest:
            rarest.append(term)
    found = note_search.with_any(ledger, rarest, _BY_TERMS + wanted, within) if rarest else []
    found += note_search.terms_of(ledger, note_search.citing(ledger, query.leads, _BY_CODE))
    cited = defaultdict(list)
    for note_id, path, content_id in note_search.cited(ledger, {it.note_id for it in found}):
        if lies_in(path, within):
            cited[note_id].append(content_id)
    return {note.note_id: assess(query, note, cited[note.note_id]) for note in found}
