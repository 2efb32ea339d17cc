"""Fits the weights of `auwai.search.ranking`, and shows what each signal adds.

The fit takes the given queries and those of `queries/fitted`. A project is always scored with
weights that were fitted without it. The exit status is 1 if the shipped weights are not the fit's.
"""

import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.search.candidates import candidates
from auwai.search.questions import understand
from auwai.search.ranking import WEIGHTS, Assessment, Signals, assess, rank
from auwai.workspace import open_workspace
from scripts.bench import softmax
from scripts.bench.relevance import FITTED, Query, labelled_projects, ndcg

_QUOTES_FITTED = 2  # of each project's, since most searches are not quotations


class Case(NamedTuple):
    """A query, and the signals of each file that it finds."""

    query: Query
    files: dict[str, Assessment]


class Cases(NamedTuple):
    """Those of one project."""

    asked: list[Case]
    quoted: list[Case]


def projects(labels: Path) -> list[Cases]:
    with tempfile.TemporaryDirectory() as scratch:
        return [
            Cases(_cases(root, questions), _cases(root, quotes))
            for _, root, questions, quotes in labelled_projects(labels, Path(scratch))
        ]


def _cases(root: Path, queries: list[Query]) -> list[Case]:
    with open_workspace(root) as work:
        work.refresh()
        asked = [(query, understand(work.ledger, query.text)) for query in queries]
        return [
            Case(query, {c.path: assess(question, c) for c in candidates(work, question, ".", 10)})
            for query, question in asked
        ]


def fit(training: Iterable[Cases], without: str = "") -> Signals:
    """The weights, rounded as they are shipped."""
    choices, blank = [], {without: 0.0} if without in Signals._fields else {}
    for asked, quoted in training:
        for query, files in asked + quoted[:_QUOTES_FITTED]:
            rows = {path: file.signals._replace(**blank) for path, file in files.items()}
            if right := [rows[path] for path, _, _ in query.targets if path in rows]:
                choices.append(softmax.Choice(list(rows.values()), right))
    return Signals._make(round(weight, 1) for weight in softmax.fit(choices))


def score(cases: Sequence[Case], weights: Signals) -> float:
    def ranked(files: dict[str, Assessment]) -> list[Span]:
        return [each.chunk.span for each in rank(files.values(), weights)]

    return mean(ndcg(ranked(files), query.targets) for query, files in cases)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of labelled queries")
    given, own = projects(parser.parse_args().folder), projects(FITTED)
    training = given + own
    print(f"{'Without':12} {'given':>7} {'own':>7} {'quotes':>7}")
    for without in ("nothing", *Signals._fields):
        fits = [(it, fit((o for o in training if o is not it), without)) for it in training]
        asked = [score(it.asked, weights) for it, weights in fits]
        quoted = [score(it.quoted, weights) for it, weights in fits]
        columns = asked[: len(given)], asked[len(given) :], quoted
        print(f"{without:12}", *(f"{mean(column):7.3f}" for column in columns), flush=True)
        if without == "nothing":
            print(f"{'':12} each of the given:", *(f"{value:.3f}" for value in columns[0]))
    weights = fit(training)
    print(weights, "as shipped" if weights == WEIGHTS else "is not what is shipped")
    return int(weights != WEIGHTS)


if __name__ == "__main__":
    sys.exit(main())
