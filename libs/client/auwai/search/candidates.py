"""The few dozen files that are worth ranking, found through the word indexes."""

from collections import defaultdict

from auwai.ledger import Ledger
from auwai.ledger.chunks import Chunk
from auwai.ledger.facts import EXTRACTED_HERE, matching
from auwai.roles import roles_of
from auwai.search.questions import Question
from auwai.search.ranking import Candidate, Defined, Passage
from auwai.search.terms import terms_in
from auwai.workspace import Workspace

_HITS = 600
_FILES = 30
_CHUNKS_OF_A_FILE = 5
_SURE = 1000.0  # above any BM25
_WITHIN = "(?2 = '.' OR chunks.path = ?2 OR chunks.path > ?2 || '/' AND chunks.path < ?2 || '0')"

_BY_TERMS = """
    SELECT serial, path, score FROM (
        SELECT rowid AS serial, -bm25(chunk_terms, 3, 3, 1) AS score
        FROM chunk_terms WHERE chunk_terms MATCH ?1 {} ORDER BY score DESC LIMIT ?3
    ) CROSS JOIN chunks USING (serial)
"""
_IN_FOLDER = f"AND +rowid IN (SELECT serial FROM chunks WHERE {_WITHIN})"
_BY_FACTS = f"""
    SELECT serial, chunks.path, text FROM facts CROSS JOIN chunks USING (chunk_id)
    WHERE id IN (SELECT rowid FROM fact_words WHERE fact_words MATCH ?1)
        AND current AND {_WITHIN} AND {{}}
"""


def candidates(work: Workspace, question: Question, within: str, wanted: int) -> list[Candidate]:
    ledger = work.ledger
    notes = _agents_notes(ledger, question, within)
    hits = _hits(ledger, question, within, max(_HITS, wanted))
    for (serial, path), text in notes.items():
        held = set(text.split())
        share = sum(stem in held for _, stem in question.words) / len(question.words)
        hits[path][serial] = hits[path].get(serial, 0) + share * 20
    roles = roles_of(work.root, ledger, hits)

    def promise(path: str) -> tuple[float, str]:
        first, *others = sorted(hits[path].values(), reverse=True)
        return -(first + sum(others[:2]) / 4) * (1 if roles[path] == "source" else 0.6), path

    paths, each = sorted(hits, key=promise)[: max(_FILES, wanted)], _CHUNKS_OF_A_FILE
    while each < wanted and sum(min(len(hits[path]), each) for path in paths) < wanted:
        each *= 2
    found = []
    for path in paths:
        best = sorted(hits[path], key=hits[path].__getitem__, reverse=True)
        chosen = best[:each]
        passages = [_passage(ledger, serial, notes.get((serial, path), "")) for serial in chosen]
        text, tokens = ledger.run(
            "SELECT group_concat(text, ' '), SUM(tokens) FROM chunks"
            " CROSS JOIN chunk_terms ON chunk_terms.rowid = serial WHERE chunks.path = ?",
            path,
        ).fetchone()
        found.append(Candidate(path, roles[path], f" {text} ", tokens, passages))
    return found


def _hits(
    ledger: Ledger, question: Question, within: str, most: int
) -> dict[str, dict[int, float]]:
    """A rough score for each serial, by path. Terms hold no quotes, so each stays one string."""
    hits: dict[str, dict[int, float]] = defaultdict(dict)
    sql = _BY_TERMS.format("" if within == "." else _IN_FOLDER)
    asked = [" OR ".join(f'"{term}"' for term in question.shares)] if question.shares else []
    if asked and question.may_be_quote and question.phrase.count(" ") > 1:
        asked.append(f'text: "{question.phrase}"')
    for expression in asked:
        for serial, path, score in ledger.run(sql, expression, within, most):
            hits[path][serial] = hits[path].get(serial, 0) + score
    name = (question.symbol or "").rpartition(".")[2]
    if expression := matching(name):
        sql = _BY_FACTS.format(f"{EXTRACTED_HERE} AND name = ?3")
        for serial, path, text in ledger.run(sql, expression, within, name):
            if f"{question.symbol}" in text:
                hits[path][serial] = hits[path].get(serial, 0) % _SURE + _SURE
    return hits


def _agents_notes(ledger: Ledger, question: Question, within: str) -> dict[tuple[int, str], str]:
    """The terms of agents' facts that may bear on the question, by serial and path."""
    notes: dict[tuple[int, str], str] = defaultdict(str)
    if question.words and ledger.column("SELECT 1 FROM facts WHERE source = 'agent' LIMIT 1"):
        starts = {
            stem if word.startswith(stem) else stem[:-1] or word for word, stem in question.words
        }
        expression = " OR ".join(f'"{start}"*' for start in starts)
        for serial, path, text in ledger.run(
            _BY_FACTS.format("source = 'agent'"), expression, within
        ):
            notes[serial, path] += f"{terms_in(text)} "
    return notes


def _passage(ledger: Ledger, serial: int, notes: str) -> Passage:
    (chunk,) = ledger.select(Chunk, "FROM chunks WHERE serial = ?", serial)
    names, text = ledger.run(
        "SELECT names, text FROM chunk_terms WHERE rowid = ?", serial
    ).fetchone()
    where = f"chunk_id = ? AND name != '' AND {EXTRACTED_HERE} ORDER BY id"
    definitions = ledger.select(Defined, f"FROM facts WHERE {where}", chunk.chunk_id)
    return Passage(chunk, f" {names} {notes}", f" {text} {notes}", definitions)
