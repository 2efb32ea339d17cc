"""Fits the weights of `auwai.search.ranking`, and shows what each signal adds.

A project is always scored with weights that were fitted on the others.
"""

import math
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import mul
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.search.candidates import candidates
from auwai.search.questions import understand
from auwai.search.ranking import Assessment, Signals, assess, rank
from auwai.workspace import open_workspace
from scripts.bench.relevance import Query, labelled_projects, ndcg

_STEPS, _RATE, _MOMENTUM = 60, 4.0, 0.85
_SHRINKAGE = 0.0005  # keeps a weight small unless many queries ask for it
_QUOTES_FITTED = 2  # of each project's, since most searches are not quotations


class Case(NamedTuple):
    """A query, and the signals of each file that it finds."""

    query: Query
    files: dict[str, Assessment]


def cases(root: Path, queries: list[Query]) -> list[Case]:
    with open_workspace(root) as work:
        work.refresh()
        asked = [(query, understand(work.ledger, query.text)) for query in queries]
        return [
            Case(query, {c.path: assess(question, c) for c in candidates(work, question, ".", 10)})
            for query, question in asked
        ]


def fit(training: Sequence[tuple[Case, float]], without: Collection[str] = ()) -> list[float]:
    """By gradient descent on the cross-entropy between a softmax of the scores and the labels.

    Each case comes with how much it counts.
    """
    lists, whole = [], sum(share for _, share in training)
    for (query, files), share in training:
        rows = [file.signals for file in files.values()]
        if wanted := [files[path].signals for path, _, _ in query.targets if path in files]:
            goal = [mean(column) for column in zip(*wanted, strict=True)]
            lists.append((rows, list(zip(*rows, strict=True)), goal, share / whole))
    weights, speeds = [0.0] * len(Signals._fields), [0.0] * len(Signals._fields)
    for _ in range(_STEPS):
        slopes = [_SHRINKAGE * weight for weight in weights]
        for rows, columns, goal, share in lists:
            odds = [math.exp(sum(map(mul, row, weights))) for row in rows]
            total = sum(odds)
            for at, column in enumerate(columns):
                slopes[at] += (sum(map(mul, odds, column)) / total - goal[at]) * share
        for at, name in enumerate(Signals._fields):
            speeds[at] = _MOMENTUM * speeds[at] - _RATE * slopes[at]
            weights[at] += speeds[at] * (name not in without)
    return weights


def score(held_out: Sequence[Case], weights: Sequence[float]) -> float:
    def ranked(files: dict[str, Assessment]) -> list[Span]:
        return [Span(*each.chunk[2:5]) for each in rank(files.values(), weights)]

    return mean(ndcg(ranked(files), query.targets) for query, files in held_out)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of labelled queries")
    asked, quoted = {}, {}
    sets: dict[str, list[str]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in parser.parse_args().folders:
            for name, root, questions, quotes in labelled_projects(folder, Path(scratch)):
                asked[name], quoted[name] = cases(root, questions), cases(root, quotes)
                sets[folder.name].append(name)
    columns = {title: {name: asked[name] for name in names} for title, names in sets.items()}
    columns["quotes"] = quoted

    def training(but: str = "") -> list[tuple[Case, float]]:
        """Each folder counts the same, since each has its own style of asking."""
        return [
            (case, 1 / len(names))
            for names in sets.values()
            for name in names
            for case in asked[name] + quoted[name][:_QUOTES_FITTED]
            if name != but
        ]

    print(f"{'Without':14}", *(f"{title:>17}" for title in columns))
    for without in ("nothing", *Signals._fields):
        fits = {name: fit(training(but=name), [without]) for name in asked}
        scores = (mean(score(held[n], fits[n]) for n in held) for held in columns.values())
        print(f"{without:14}", *(f"{value:17.3f}" for value in scores), flush=True)
    print(Signals._make(round(weight, 1) for weight in fit(training())))


if __name__ == "__main__":
    main()
