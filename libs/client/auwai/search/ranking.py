"""Scores files and their chunks for a question. No I/O.

A file's score is a weighted sum of signals. `python -m scripts.bench.weights` fits the weights,
and shows what each signal adds on projects that the fit has not seen.
"""

from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.indexing.roles import Role
from auwai.ledger.definitions import Defined
from auwai.parsing.fact_text import qualified_name
from auwai.parsing.outline import TYPES
from auwai.parsing.terms import stems_of, terms_in
from auwai.search.questions import Question


class Signals(NamedTuple):
    """What speaks for a file as the answer to a question."""

    # Of a chunk. A file has the highest of each.
    text: float  # BM25
    name: float  # a definition's name is made of the question's words
    summary: float  # its signature and first doc line hold them
    defines: float  # the question is its very name
    verbatim: float  # the chunk holds the whole question, word for word
    # Of a file.
    runners_up: float  # BM25 of its second and third chunks
    topic: float  # BM25 of the whole, slow to saturate
    file_name: float
    folder: float
    aside: float  # it is a test, an example, docs, or not the project's own


WEIGHTS = Signals(4.5, 1.8, 1.6, 6.1, 3.0, 3.2, 5.9, 1.7, 4.5, -4.4)
_SAME_FILE = 4.0  # taken off for each better chunk of a file, so that other files get a turn

_USUAL_CHUNK, _USUAL_FILE = 400, 2500  # in tokens
_MAIN_KINDS = TYPES | {"function", "type", "macro", "table"}
_INDEX_FILES = ("__init__", "index", "mod", "lib")


class Passage(NamedTuple):
    """A chunk, as much of it as ranking needs."""

    chunk: Chunk
    names: str  # these two are terms, with a space on either side of each
    text: str
    definitions: list[Defined]


class Candidate(NamedTuple):
    """A file that may answer the question, with its likeliest chunks."""

    path: str
    role: Role
    text: str  # the terms of the whole file
    tokens: int
    passages: list[Passage]


class Match(NamedTuple):
    """How well one chunk fits the question."""

    values: list[float]  # the signals of a chunk
    symbol: str | None  # the definition that answers the question best
    chunk: Chunk


class Assessment(NamedTuple):
    """The signals of a file, and those of each of its chunks."""

    signals: Signals
    matches: list[Match]


class Ranked(NamedTuple):
    """A chunk with its final score."""

    score: float
    chunk: Chunk
    symbol: str | None


def assess(question: Question, candidate: Candidate) -> Assessment:
    matches = [_of_chunk(question, passage) for passage in candidate.passages]
    return Assessment(_of_file(question, candidate, [each.values for each in matches]), matches)


def rank(files: Iterable[Assessment], weights: Sequence[float] = WEIGHTS) -> list[Ranked]:
    """A file's best chunk has the file's score."""

    def weighed(values: Sequence[float]) -> float:
        return float(sum(map(mul, values, weights)))

    found = []
    for signals, matches in files:
        matches = sorted(matches, key=lambda each: (-weighed(each.values), each.chunk.start_line))
        lead = weighed(signals) - weighed(matches[0].values)
        found += [
            Ranked(lead + weighed(values) - place * _SAME_FILE, chunk, symbol or chunk.symbol)
            for place, (values, symbol, chunk) in enumerate(matches)
        ]
    return sorted(found, key=lambda it: (-it.score, it.chunk.path, it.chunk.start_line))


def _saturated(count: float, length: float, slowness: float, by_length: float) -> float:
    return count / (count + slowness * (1 - by_length + by_length * length))


def _of_chunk(question: Question, passage: Passage) -> Match:
    shares, length = question.shares, passage.chunk.tokens / _USUAL_CHUNK
    path = terms_in(passage.chunk.path).split()
    text = 0.0
    for term, share in shares.items():
        count = passage.text.count(f" {term} ") + 2 * passage.names.count(f" {term} ")
        text += share * _saturated(count + (term in path), length, 1.2, 0.75)
    best, symbol, top = [0.0, 0.0, 0.0], None, (0.0, 0.0)
    for defined in passage.definitions:
        values = _of_definition(question, defined)
        best = list(map(max, best, values))
        if (worth := (values[-1], sum(values))) > top:
            top, symbol = worth, qualified_name(defined.text)
    is_quoted = question.may_be_quote and f" {question.phrase} " in passage.text
    verbatim = is_quoted * min(question.phrase.count(" ") / 4, 1)
    return Match([text, *best, verbatim], symbol, passage.chunk)


def _of_definition(question: Question, defined: Defined) -> list[float]:
    shares = question.shares
    held = shares.keys() & terms_in(defined.text).split()
    if not held:
        return [0.0, 0.0, 0.0]
    weight = 1 if defined.kind in _MAIN_KINDS else 0.7 if defined.kind == "variable" else 0.4
    stems = stems_of(defined.name) or [""]
    matched = sum(stem in shares for stem in stems) / len(stems)
    name = matched * sum(share for term, share in shares.items() if term in stems)
    is_it = f".{qualified_name(defined.text)}".endswith(f".{question.symbol or ' '}")
    summary = sum(share for term, share in shares.items() if term in held)
    return [weight * name, weight * summary, weight * is_it]


def _of_file(question: Question, candidate: Candidate, chunks: list[list[float]]) -> Signals:
    *folders, name = candidate.path.split("/")
    name = name.rpartition(".")[0] or name
    in_name = stems_of(folders[-1] if folders and name in _INDEX_FILES else name)
    in_folders = stems_of(" ".join(folders))
    length = candidate.tokens / _USUAL_FILE
    topic = sum(
        share * _saturated(candidate.text.count(f" {term} "), length, 6, 0.5)
        for term, share in question.shares.items()
    )
    unnamed = [
        0.0 if _likeness([w], in_name) else _likeness([w], in_folders) for w in question.words
    ]
    return Signals._make(
        [
            *(max(column) for column in zip(*chunks, strict=True)),
            sum(sorted((values[0] for values in chunks), reverse=True)[1:3]) / 2,
            topic,
            _mean([_asked(question, stem) for stem in in_name]),
            _mean(unnamed),
            candidate.role != "source",
        ]
    )


def _asked(question: Question, stem: str) -> float:
    return 1.0 if stem in question.shares else _likeness(question.words, [stem])


def _likeness(words: list[tuple[str, str]], stems: list[str]) -> float:
    """Paths shorten words, and so do questions: `config` is much like `configuration`."""
    if any(stem in stems for _, stem in words):
        return 1.0
    return 0.7 * any(
        (len(other) >= 3 and word.startswith(other)) or (len(stem) >= 4 and other.startswith(stem))
        for word, stem in words
        for other in stems
    )


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
