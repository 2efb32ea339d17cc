"""How well `auwai search` ranks: NDCG@10 over labelled queries, through the command line."""

import json
import math
import random
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from auwai.checkout.spans import Span
from scripts.bench.corpus import SEARCHED, fetched
from scripts.bench.report import Figure
from scripts.service import AUWAI

FITTED = Path(__file__).with_name("queries") / "fitted"
_UNSEEN = FITTED.with_name("unseen")  # No weight and no rule may be chosen by these.
_DEPTH = 10
_QUOTES = 20  # for each project


class Query(NamedTuple):
    """A question, and the lines that answer it."""

    text: str
    targets: list[Span]


class Labelled(NamedTuple):
    """A project, and the labelled queries about it."""

    name: str
    root: Path
    questions: list[Query]
    quotes: list[Query]


def ndcg(results: Sequence[Span], targets: Sequence[Span]) -> float:
    """A target scores at the first result that overlaps it. A result scores once."""
    top = results[:_DEPTH]
    firsts = {next((n for n, r in enumerate(top) if _overlap(r, t)), _DEPTH) for t in targets}
    gained, ideal = firsts - {_DEPTH}, range(min(len(targets), _DEPTH))
    return sum(1 / math.log2(n + 2) for n in gained) / sum(1 / math.log2(n + 2) for n in ideal)


def _overlap(one: Span, other: Span) -> bool:
    first, last = max(one.start_line, other.start_line), min(one.end_line, other.end_line)
    return one.path == other.path and first <= last


def _span(label: str | dict[str, Any], prefix: str = "") -> Span:
    if isinstance(label, str):
        return Span(label.removeprefix(prefix), 1, sys.maxsize)
    return Span(label["path"].removeprefix(prefix), label["start_line"], label["end_line"])


def labelled_projects(labels: Path, scratch: Path) -> Iterator[Labelled]:
    """Each NAME.json or NAME.toml has the queries of a known project, or of that in src/NAME."""
    for file in sorted([*labels.glob("*.json"), *labels.glob("*.toml")]):
        name, known = file.stem, SEARCHED.get(file.stem)
        own = labels / "src" / name
        code, prefix = (fetched(known), known.prefix) if known and not own.exists() else (own, "")
        root = shutil.copytree(code, scratch / name, symlinks=True)
        questions = [Query(text, [_span(at, prefix) for at in ats]) for text, ats in _labels(file)]
        yield Labelled(name, root, questions, _quotes(root))


def _labels(file: Path) -> list[tuple[str, list[Any]]]:
    text = file.read_text("utf-8")
    if file.suffix == ".toml":
        return [pair for kind in tomllib.loads(text).values() for pair in kind.items()]
    return [(each["query"], each["relevant"] + each["secondary"]) for each in json.loads(text)]


def _quotes(root: Path) -> list[Query]:
    """Lines that one file alone holds, as an agent pastes them from a log or a diff."""
    holders: dict[str, set[str]] = {}
    for file in sorted(filter(Path.is_file, root.rglob("*"))):
        for line in file.read_text("utf-8", "replace").split("\n"):
            if 5 <= len(line.split()) <= 12 and line.isascii() and line.strip().isprintable():
                holders.setdefault(line.strip(), set()).add(file.relative_to(root).as_posix())
    unique = [Query(line, [_span(*paths)]) for line, paths in holders.items() if len(paths) == 1]
    return random.Random(0).sample(unique, _QUOTES)


def _score(root: Path, query: Query) -> float:
    output = subprocess.check_output([*AUWAI, "search", "--json", "--repo", root, "--", query.text])
    return ndcg(list(map(_span, json.loads(output)["results"])), query.targets)


def measure(labels: Path, scratch: Path) -> Iterator[Figure]:
    asked, quoted = [], []
    for name, root, questions, quotes in labelled_projects(labels, scratch):
        asked.append(mean(_score(root, query) for query in questions))
        quoted.append(mean(_score(root, query) for query in quotes))
        yield Figure(f"NDCG@10, {name}", asked[-1])
    yield Figure(f"NDCG@10, mean of {len(asked)} projects", mean(asked), at_least=0.915)
    yield Figure("NDCG@10, lines quoted from them", mean(quoted))
    unseen = []
    for name, root, questions, _ in labelled_projects(_UNSEEN, scratch / "unseen"):
        unseen.append(mean(_score(root, query) for query in questions))
        yield Figure(f"NDCG@10, {name}", unseen[-1])
    yield Figure(f"NDCG@10, mean of {len(unseen)} unseen projects", mean(unseen))
