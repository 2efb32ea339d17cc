"""The few dozen files that are worth ranking, found through the word indexes."""

from collections import defaultdict

from auwai.checkout.spans import lies_in
from auwai.indexing.roles import roles_of
from auwai.ledger import Ledger, chunks, definitions, note_search, notes, terms
from auwai.search.questions import Question
from auwai.search.ranking import Candidate, Passage
from auwai.workspace import Workspace
from auwai_protocol.freshness import LOST

_HITS = 600
_FILES = _NOTES = 30
_CHUNKS_OF_A_FILE = 5
_SURE = 1000.0  # above any BM25


def candidates(work: Workspace, question: Question, within: str, wanted: int) -> list[Candidate]:
    ledger = work.ledger
    noted = _agents_notes(ledger, question, within)
    hits = _hits(ledger, question, within, max(_HITS, wanted))
    for (chunk_id, path), text in noted.items():
        held = set(text.split())
        share = sum(stem in held for _, stem in question.words) / len(question.words)
        hits[path][chunk_id] = hits[path].get(chunk_id, 0) + share * 20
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
        passages = [_passage(ledger, it, noted.get((it, path), "")) for it in best[:each]]
        text, tokens = terms.of_file(ledger, path)
        found.append(Candidate(path, roles[path], f" {text} ", tokens, passages))
    return found


def _hits(
    ledger: Ledger, question: Question, within: str, most: int
) -> dict[str, dict[str, float]]:
    """A rough score for each chunk id, by path."""
    hits: dict[str, dict[str, float]] = defaultdict(dict)
    found = list(terms.with_any(ledger, question.forms, within, most)) if question.forms else []
    if question.forms and question.may_be_quote and question.phrase.count(" ") > 1:
        found += terms.with_phrase(ledger, question.phrase, within, most)
    for chunk_id, path, score in found:
        hits[path][chunk_id] = hits[path].get(chunk_id, 0) + score
    symbol = question.symbol or ""
    for each in definitions.named(ledger, symbol.rpartition(".")[2], within):
        if symbol in each.text:
            hits[each.path][each.chunk_id] = hits[each.path].get(each.chunk_id, 0) % _SURE + _SURE
    return hits


def _agents_notes(ledger: Ledger, question: Question, within: str) -> dict[tuple[str, str], str]:
    """The terms of the facts and findings that bear on the question, by chunk id and path."""
    texts: dict[tuple[str, str], str] = defaultdict(str)
    if not (question.words and notes.exist(ledger)):
        return texts
    from auwai.notes.citations import judge

    stems = {stem for _, stem in question.words}
    found = {it.note_id: it.text for it in note_search.with_any(ledger, stems, _NOTES, short=True)}
    for note in notes.by_ids(ledger, found):
        for place in (judge(ledger, cited).citation for cited in note.citations):
            if place.freshness not in LOST and lies_in(place.path, within):
                for chunk in chunks.overlapping(ledger, place.span)[:1]:
                    texts[chunk.chunk_id, chunk.path] += f"{found[note.note_id]} "
    return texts


def _passage(ledger: Ledger, chunk_id: str, noted: str) -> Passage:
    chunk, names, text = terms.of_chunk(ledger, chunk_id)
    defined = definitions.of_chunk(ledger, chunk_id)
    return Passage(chunk, f" {names} {noted}", f" {text} {noted}", defined)
