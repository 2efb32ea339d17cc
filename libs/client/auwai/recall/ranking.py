"""Scores a note for a query. No I/O.

No signal grows with the number of notes, so a score means much the same among five as among five
thousand: the log odds that the note helps.

`python -m scripts.bench.recall_weights` fits the weights.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from operator import mul
from typing import NamedTuple

from auwai.ledger.note_search import NoteTerms
from auwai.recall.queries import Query


class Signals(NamedTuple):
    """What speaks for a note as the answer to a query."""

    topic: float  # BM25 of all its words
    question: float  # the share of the query that its question has
    opening: float  # how much of the query its question and first sentences have
    close: float  # how much of the query one stretch of its text has
    names: float  # it has the query's identifiers, or lacks them
    code: float  # it cites the code that the query leads to


WEIGHTS = Signals(3.9, 1.4, 5.7, 8.6, 2.2, 1.2)
BIAS = -7.7

_USUAL_TERMS, _OPENING_TERMS, _STRETCH_TERMS = 300, 50, 25
_TELLING = 3.0  # a sum of weights, as of four or five fairly rare words


def assess(query: Query, note: NoteTerms, cited_contents: Collection[str | None]) -> Signals:
    weights, total = query.weights, sum(query.weights.values()) or 1
    text = note.text.split()
    # A note that has no question says what it is about in its first words.
    question = note.question.split() or text[:_STRETCH_TERMS]
    counts = Counter(term for term in (*text, *question, *note.paths.split()) if term in weights)
    slowness = 1.5 * (0.25 + 0.75 * len(text) / _USUAL_TERMS)

    def weight_in(terms: Iterable[str]) -> float:
        return sum(weights[term] for term in weights.keys() & terms)

    stretches = (text[at : at + _STRETCH_TERMS] for at, term in enumerate(text) if term in weights)
    named = [1 if counts[name] else -1 for name in query.names]
    return Signals(
        topic=sum(weights[term] * n / (n + slowness) for term, n in counts.items()) / total,
        question=weight_in(question) / total,
        opening=min(weight_in(question + text[:_OPENING_TERMS]) / _TELLING, 1),
        close=max(map(weight_in, stretches), default=0) / _TELLING,
        names=sum(named) / (len(named) or 1),
        code=max((query.leads.get(each or "", 0) for each in cited_contents), default=0),
    )


def score(signals: Signals, weights: Sequence[float] = WEIGHTS, bias: float = BIAS) -> float:
    return float(sum(map(mul, signals, weights))) + bias
