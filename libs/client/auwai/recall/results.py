"""`auwai recall`: the notes that fit a query or a prompt, within a budget."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from auwai.checkout.spans import lies_in
from auwai.ledger import Ledger, notes
from auwai.ledger.notes import Part
from auwai.notes.excerpts import Excerpts, Size, fitted
from auwai.notes.likeness import without_repeats
from auwai.notes.note import LocatedNote, Note
from auwai.notes.offering import is_allowed, is_offered, is_own
from auwai.parsing.terms import terms_in
from auwai.recall.candidates import assessed
from auwai.recall.queries import Query, understand
from auwai.recall.ranking import score
from auwai.workspace import Workspace

# The least score of a note that was asked for, and of one that was not. Those that follow the best
# must be within a margin of it.
ASKED, ASKED_MARGIN = -6.6, 6.0
UNASKED, UNASKED_MARGIN = -0.25, 2.0
_DOUBTFUL = -2.5  # below this, a note that follows the best is given only in brief

_ALIKE = 3.0  # a fresh note goes before a changed one that scores up to this much more
_MOST_JUDGED = 12  # beyond those that are wanted, since each takes a look at the code
_MOST_UNASKED = 6
_PROMPT_CHARS, _PROMPT_LINES = 4000, 8


class Recalled(NamedTuple):
    """The notes that fit a query, the best first."""

    notes: list[Note]
    omitted: int  # how many more fit the query, but not the limit or the budget


class Budget(NamedTuple):
    """How much of the notes may be given."""

    limit: int
    max_bytes: int
    size: Size


def recall(workspace: Workspace, text: str, within: str, budget: Budget) -> Recalled:
    ledger = workspace.ledger

    def is_wanted(note: LocatedNote) -> bool:
        is_there = within == "." or any(lies_in(it.path, within) for it in note.citations)
        return is_there and is_allowed(workspace, note)

    with ledger.reading():
        query = understand(ledger, text, within)
        scores = _scores(ledger, query, within, budget.limit, ASKED, ASKED_MARGIN)
        found = _fresh_first(ledger, scores, is_wanted, budget.limit)
        brief_below = max(_DOUBTFUL, max(scores.values(), default=0) - 2 * UNASKED_MARGIN)
        # The best is given whole even so: an agent that gets a scrap of it reads the code.
        is_weak = {note: scores[note.stored.note_id] < brief_below for note in found[1:]}
        pieces = [
            _excerpts(note, query, budget.size, in_brief=is_weak.get(note, False))
            for note in found[: budget.limit]
        ]
        shown = fitted(pieces, budget.max_bytes, budget.size)
        unjudged = max(len(scores) - budget.limit - _MOST_JUDGED, 0)
        return Recalled(shown, len(found) - len(shown) + unjudged)


def for_prompt(workspace: Workspace, prompt: str, max_bytes: int, size: Size) -> list[Note]:
    """Only notes that are likely to help. Each of a prompt's questions gets its best one first."""
    ledger, turns = workspace.ledger, []

    def is_wanted(note: LocatedNote) -> bool:
        return is_offered(workspace, note) and not is_own(workspace, note)

    with ledger.reading():
        for text in _questions_in(prompt[:_PROMPT_CHARS]):
            query = understand(ledger, text, ".")
            if len(query.weights) < 2:  # as in "commit this"
                continue
            scores = _scores(ledger, query, ".", 1, UNASKED, UNASKED_MARGIN)
            for place, note in enumerate(_fresh_first(ledger, scores, is_wanted, 1)[:3]):
                turns.append((place, -scores[note.stored.note_id], note, query))
        turns.sort(key=lambda turn: turn[:2])
        firsts = {note.stored.note_id: (note, query) for *_, note, query in reversed(turns)}
        ordered = dict(firsts[note.stored.note_id] for *_, note, _ in turns)
        found = without_repeats(ordered, _MOST_UNASKED)
        return fitted([_excerpts(note, ordered[note], size) for note in found], max_bytes, size)


def _questions_in(prompt: str) -> Iterator[str]:
    """A long prompt has its question among other words, or several questions."""
    from auwai.notes.sentences import sentences

    lines = [line for line in prompt.splitlines() if line.strip()]
    pieces = lines if lines[1:] else sentences(prompt)
    yield prompt
    if pieces[1:]:
        asking_first = sorted(pieces, key=lambda piece: "?" not in piece)
        yield from [piece for piece in asking_first if piece.count(" ") > 3][:_PROMPT_LINES]


def _scores(
    ledger: Ledger, query: Query, within: str, wanted: int, least: float, margin: float
) -> dict[str, float]:
    """By note id, the best first."""
    signals = assessed(ledger, query, within, wanted)
    scores = {note_id: score(each) for note_id, each in signals.items()}
    floor = max(least, max(scores.values(), default=0) - margin)
    best_first = sorted(scores, key=lambda note_id: -scores[note_id])
    return {note_id: scores[note_id] for note_id in best_first if scores[note_id] >= floor}


def _fresh_first(
    ledger: Ledger, scores: dict[str, float], is_wanted: Callable[[LocatedNote], bool], wanted: int
) -> list[LocatedNote]:
    stored = notes.by_ids(ledger, list(scores)[: wanted + _MOST_JUDGED])
    found = list(filter(is_wanted, (LocatedNote(ledger, note) for note in stored)))
    found.sort(
        key=lambda note: (
            _ALIKE * (not note.holds or bool(note.disputes)) - scores[note.stored.note_id]
        )
    )
    return without_repeats(found, len(found))


def _excerpts(note: LocatedNote, query: Query, size: Size, *, in_brief: bool = False) -> Excerpts:
    def worth(part: Part) -> float:
        held = set(terms_in(part.text).split())
        fit = sum(weight for term, weight in query.weights.items() if term in held)
        return fit + 0.5 * (part.status == "verified")

    return Excerpts(note, worth, size, in_brief=in_brief)
