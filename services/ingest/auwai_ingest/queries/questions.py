"""Which notes fit a question in plain words, and how well.

A ledger's `recall` also weighs the code that a question leads to. The service has only the notes.
"""

import math
from collections import Counter
from functools import partial
from typing import NamedTuple

from Stemmer import Stemmer

from auwai_adapters.database import Connection, Database
from auwai_ingest.tables.notes import NOTES, NoteRow
from auwai_protocol.words import CHAT, index_words

_MOST_TERMS = 16
_MOST_POSTINGS = 5000  # of one term. One that has more says little.
_CANDIDATES = 500
_USUAL_CHARS = 1500
_WEAKEST = 0.3  # of the best note's score

_POSTINGS = f"""
    SELECT word, serial_no FROM note_words WHERE repo_id = ? AND word >= ? AND word < ?
    LIMIT {_MOST_POSTINGS}
"""
_COUNT = "SELECT COUNT(*) FROM notes WHERE repo_id = ?"

_stem = Stemmer("english").stemWord


class _Term(NamedTuple):
    prefix: str  # which all forms of its word start with
    weights: dict[int, float]  # by the serial of each note that has it


async def fitting_notes(database: Database, repo_id: str, question: str) -> dict[str, float]:
    """Scores by note id, the best first, and the newest first among equals."""
    words = sorted(index_words(question) - CHAT, key=lambda word: (-len(word), word))
    stems = [*dict.fromkeys(map(_stem, words))][:_MOST_TERMS]
    ((total,),) = await database.read(lambda db: db.fetch(_COUNT, [repo_id]))
    terms = [await database.read(partial(_term, repo_id, stem, total)) for stem in stems]
    rough: Counter[int] = Counter()
    for term in terms:
        rough.update(term.weights)
    serials = sorted(rough, key=lambda serial: (-rough[serial], -serial))[:_CANDIDATES]
    rows = await database.read(lambda db: NOTES.find(db, "serial_no", serials, repo_id=repo_id))
    scored = sorted(
        ((_score(row, terms), row.serial_no, row.note_id) for row in rows), reverse=True
    )
    return {note_id: score for score, _, note_id in scored if score >= _WEAKEST * scored[0][0]}


async def _term(repo_id: str, stem: str, total: int, db: Connection) -> _Term:
    prefix = stem[:-1] if len(stem) > 3 and stem[-1] in "ei" else stem  # "making", "query"
    fits: dict[int, float] = {}
    for word, serial in await db.fetch(_POSTINGS, [repo_id, prefix, prefix + "\U0010ffff"]):
        if _stem(word) == stem:
            fits[serial] = 1
        elif len(stem) > 3 and word.startswith(stem):  # as "auth" is to "authenticate"
            fits.setdefault(serial, 0.5)
    rarity = math.log(1 + total / (len(fits) or 1))
    return _Term(prefix, {serial: fit * rarity for serial, fit in fits.items()})


def _score(row: NoteRow, terms: list[_Term]) -> float:
    """BM25, and as much again for a word of the note's own question."""
    text, question = row.text.casefold(), (row.question or "").casefold()
    slowness = 1.2 * (0.25 + 0.75 * len(text) / _USUAL_CHARS)
    score = 0.0
    for prefix, weights in terms:
        uses = max(text.count(prefix), 1)
        score += weights.get(row.serial_no, 0) * (uses / (uses + slowness) + (prefix in question))
    return score
