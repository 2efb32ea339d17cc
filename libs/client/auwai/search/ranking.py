"""Scores files and their chunks for a question. No I/O.

A file's score is a weighted sum of signals. `python -m scripts.bench.weights` fits the weights,
and shows what each signal adds on projects that the fit has not seen.
"""

import math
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
    names: float  # how many of its definitions are named with the question's words
    file_name: float
    folder: float
    aside: float  # it is a test, an example, docs, or not the project's own
    stub: float  # it only declares the types of code that is elsewhere


WEIGHTS = Signals(5.5, 1.3, 1.4, 5.7, 4.1, 2.6, 6.4, 1.2, 1.7, 6.1, -4.3, -3.1)
_SAME_FILE = 4.0  # taken off for each better chunk of a file, so that other files get a turn

_USUAL_CHUNK, _USUAL_FILE = 400, 2500  # in tokens
_MAIN_KINDS = TYPES | {"function", "type", "macro", "table"}
_KIND_WEIGHTS = dict.fromkeys(_MAIN_KINDS, 1.0) | {"method": 0.8, "variable": 0.7}
_STUBS = (".d.ts", ".d.mts", ".d.cts", ".pyi")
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
    names: float  # `name`, summed over its definitions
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
    return Assessment(_of_file(question, candidate, matches), matches)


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
            for place, (values, _, symbol, chunk) in enumerate(matches)
        ]
    return sorted(found, key=lambda it: (-it.score, it.chunk.path, it.chunk.start_line))


def _saturated(count: float, length: float, slowness: float) -> float:
    return count / (count + slowness * (0.25 + 0.75 * length))


def _of_chunk(question: Question, passage: Passage) -> Match:
    length, path = passage.chunk.tokens / _USUAL_CHUNK, f" {terms_in(passage.chunk.path)} "
    counted = passage.text + 2 * passage.names + 3 * path
    text = sum(it.share * _saturated(it.count_in(counted), length, 1.2) for it in question.wanted)
    best, symbol, top, names = [0.0, 0.0, 0.0], None, (0.0, 0.0), 0.0
    for defined in passage.definitions:
        values = _of_definition(question, defined)
        best, names = list(map(max, best, values)), names + values[0]
        if (worth := (values[-1], sum(values))) > top:
            top, symbol = worth, qualified_name(defined.text)
    is_quoted = question.may_be_quote and f" {question.phrase} " in passage.text
    verbatim = is_quoted * min(question.phrase.count(" ") / 4, 1)
    return Match([text, *best, verbatim], names, symbol, passage.chunk)


def _of_definition(question: Question, defined: Defined) -> list[float]:
    summary = question.share_in(terms_in(defined.text).split())
    if not summary:
        return [0.0, 0.0, 0.0]
    weight, stems = _KIND_WEIGHTS.get(defined.kind, 0.4), stems_of(defined.name)
    name = _mean([question.forms.get(stem, 0) for stem in stems]) * question.share_in(stems)
    is_it = f".{qualified_name(defined.text)}".endswith(f".{question.symbol or ' '}")
    return [weight * name, weight * summary, weight * is_it]


def _of_file(question: Question, candidate: Candidate, matches: list[Match]) -> Signals:
    *folders, name = candidate.path.split("/")
    name = name.rpartition(".")[0] or name
    in_name = stems_of(folders[-1] if folders and name in _INDEX_FILES else name)
    in_folders = stems_of(" ".join(folders))
    chunks, length = [each.values for each in matches], candidate.tokens / _USUAL_FILE
    topic = sum(
        it.share * _saturated(it.count_in(candidate.text), length, 12) for it in question.wanted
    )
    unnamed = [
        0.0 if _likeness([w], in_name) else _likeness([w], in_folders) for w in question.words
    ]
    return Signals._make(
        [
            *(max(column) for column in zip(*chunks, strict=True)),
            sum(sorted((values[0] for values in chunks), reverse=True)[1:3]) / 2,
            topic,
            math.log1p(sum(each.names for each in matches)),
            _mean([_asked(question, stem) for stem in in_name]),
            _mean(unnamed),
            candidate.role != "source",
            candidate.path.endswith(_STUBS),
        ]
    )


def _asked(question: Question, stem: str) -> float:
    return max(question.forms.get(stem, 0), _likeness(question.words, [stem]))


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
