"""Fits the weights of `auwai.recall.ranking`, and shows what each signal adds.

A project is always scored with weights that were fitted on the others.
"""

import math
import tempfile
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from auwai.recall.candidates import assessed
from auwai.recall.queries import understand
from auwai.recall.ranking import Signals, score
from auwai.recall.results import UNASKED, UNASKED_MARGIN
from auwai.workspace import open_workspace
from scripts.bench.answers import Answered, answered_projects
from scripts.bench.noting import keep_answers, prompts_of

_STEPS, _RATE, _MOMENTUM = 300, 1.0, 0.9
_SHRINKAGE = 0.001  # keeps a weight small unless many prompts ask for it


class Case(NamedTuple):
    """A prompt, and each note that it finds, with whether that one helps."""

    group: str  # related, unanswered or chores
    notes: list[tuple[Signals, bool]]


def cases(folder: Path, project: Answered) -> list[Case]:
    kept, prompts = keep_answers(project, range(len(project.answers))), prompts_of(folder, project)
    asked = [("related", *each) for each in prompts.related]
    asked += [("unanswered", prompt, set()) for prompt in prompts.unanswered]
    asked += [("chores", prompt, set()) for prompt in prompts.chores]
    with open_workspace(project.root) as work:
        return [
            Case(group, [(signals, kept[note] in helpful) for note, signals in found.items()])
            for group, prompt, helpful in asked
            for found in [assessed(work.ledger, understand(work.ledger, prompt, "."), ".", 3)]
        ]


def fit(training: Sequence[Case], without: str = "") -> list[float]:
    """By gradient descent on a softmax over a prompt's notes and silence. The bias comes last."""
    weights, speeds = [0.0] * (len(Signals._fields) + 1), [0.0] * (len(Signals._fields) + 1)
    for _ in range(_STEPS):
        slopes = [_SHRINKAGE * weight for weight in weights[:-1]] + [0.0]
        for _, notes in training:
            odds = [math.exp(score(signals, weights[:-1], weights[-1])) for signals, _ in notes]
            total, good = 1 + sum(odds), sum(o for o, it in zip(odds, notes, strict=True) if it[1])
            for chance, (signals, helps) in zip(odds, notes, strict=True):
                error = (chance / total - (chance / good if helps else 0)) / len(training)
                for at, value in enumerate((*signals, 1)):
                    slopes[at] += error * value
        for at, name in enumerate((*Signals._fields, "bias")):
            speeds[at] = _MOMENTUM * speeds[at] - _RATE * slopes[at]
            weights[at] += speeds[at] * (name != without)
    return weights


def outcomes(case: Case, weights: Sequence[float]) -> dict[str, bool]:
    scored = ((score(signals, weights[:-1], weights[-1]), helps) for signals, helps in case.notes)
    best = sorted(scored, key=lambda each: -each[0])[:3]
    told = [helps for value, helps in best if value >= max(UNASKED, best[0][0] - UNASKED_MARGIN)]
    if case.group != "related":
        return {case.group: not told}
    helping = [helps for _, helps in best]
    return {"first": any(helping[:1]), "in three": any(helping), "tells": any(told)}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of answers and prompts")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        projects = [cases(folder, each) for each in answered_projects(folder, Path(scratch))]
    titles = "first", "in three", "tells", "unanswered", "chores"
    print(f"{'Without':10}", *(f"{title:>11}" for title in titles))
    for without in ("nothing", *Signals._fields):
        results = []
        for held_out in projects:
            weights = fit([c for each in projects if each is not held_out for c in each], without)
            results += [outcomes(case, weights) for case in held_out]
        shares = (mean(each[title] for each in results if title in each) for title in titles)
        print(f"{without:10}", *(f"{share:11.3f}" for share in shares), flush=True)
    *weights, bias = (round(it, 1) for it in fit([case for each in projects for case in each]))
    print(Signals._make(weights), "and a bias of", bias)


if __name__ == "__main__":
    main()
