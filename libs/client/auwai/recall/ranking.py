"""Scores a note for a query. No I/O.

Every signal is a share, so a score means the same among five notes as among five thousand. It is
the log odds that the note helps. `python -m scripts.bench.recall_weights` fits the weights.
"""

from collections.abc import Collection, Sequence
from operator import mul
from typing import NamedTuple

from auwai.ledger.note_search import NoteTerms
from auwai.recall.queries import Query


class Signals(NamedTuple):
    """What speaks for a note as the answer to a query."""

    held: float  # the share of the query that the note has at all
    topic: float  # BM25 of its text
    question: float  # the share of the query that its question has
    pairs: float  # it has the query's words side by side
    names: float  # it has the query's identifiers, or lacks them
    code: float  # it cites the code that the query leads to
    amount: float  # what it shares with the query is more than a word or two


WEIGHTS = Signals(2, 6, 3, 2, 1, 1, 3)
BIAS = -7.0

_USUAL_TERMS = 300
_TELLING = 3.0  # a sum of weights, as of four or five fairly rare words


def assess(query: Query, note: NoteTerms, cited_contents: Collection[str | None]) -> Signals:
    text = f" {note.text} {note.paths} "
    question = f" {note.question} " if note.question else _opening(note.text)
    weights, total = query.weights, sum(query.weights.values()) or 1
    counts = {term: text.count(f" {term} ") + question.count(f" {term} ") for term in weights}
    slowness = 1.5 * (0.25 + 0.75 * text.count(" ") / _USUAL_TERMS)
    held = sum(weights[term] for term, count in counts.items() if count)
    together = [f" {a} {b} " in text or f" {a} {b} " in question for a, b in query.pairs]
    named = [1 if counts[name] else -1 for name in query.names]
    return Signals(
        held=held / total,
        topic=sum(weights[term] * n / (n + slowness) for term, n in counts.items()) / total,
        question=sum(weight for term, weight in weights.items() if f" {term} " in question) / total,
        pairs=sum(together) / (len(together) + 1),
        names=sum(named) / (len(named) or 1),
        code=max((query.leads.get(each or "", 0) for each in cited_contents), default=0),
        amount=min(held / _TELLING, 1),
    )


def score(signals: Signals, weights: Sequence[float] = WEIGHTS, bias: float = BIAS) -> float:
    return float(sum(map(mul, signals, weights))) + bias


def _opening(text: str) -> str:
    """A note that has no question says what it is about in its first words."""
    return f" {' '.join(text.split(' ', 30)[:30])} "
