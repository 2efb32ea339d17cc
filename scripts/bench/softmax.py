"""Fits the weights under which a softmax of the scores is likeliest to choose what is right."""

import math
from collections.abc import Sequence
from operator import mul
from statistics import fmean
from typing import NamedTuple

_SHRINKAGE = 0.0002  # keeps a weight small unless many choices ask for it
_LONGEST_STEP, _LAST_STEP = 3.0, 0.001

_Rows = Sequence[Sequence[float]]


class Choice(NamedTuple):
    """The signals of all that could be chosen, and of what should be."""

    offered: _Rows
    right: _Rows


def fit(choices: Sequence[Choice]) -> list[float]:
    """By Newton's method on the cross-entropy, which has a single minimum."""
    weights = [0.0] * len(choices[0].offered[0])
    while True:
        step = _solved(*_derivatives(choices, weights))
        length = max(map(abs, step))
        damping = max(1, length / _LONGEST_STEP)
        weights = [weight - by / damping for weight, by in zip(weights, step, strict=True)]
        if length < _LAST_STEP:
            return weights


def _derivatives(choices: Sequence[Choice], weights: list[float]) -> tuple[_Rows, list[float]]:
    """The second and the first."""
    slopes, deviations = [_SHRINKAGE * weight for weight in weights], []
    for offered, right in choices:
        odds = [math.exp(_dot(row, weights)) for row in offered]
        total = sum(odds)
        expected = [_dot(odds, column) / total for column in zip(*offered, strict=True)]
        for at, column in enumerate(zip(*right, strict=True)):
            slopes[at] += (expected[at] - fmean(column)) / len(choices)
        for row, odd in zip(offered, odds, strict=True):
            scale = math.sqrt(odd / total / len(choices))
            deviations.append([scale * (a - b) for a, b in zip(row, expected, strict=True)])
    columns = list(zip(*deviations, strict=True))
    return [[_dot(a, b) + _SHRINKAGE * (a is b) for b in columns] for a in columns], slopes


def _solved(matrix: _Rows, values: Sequence[float]) -> list[float]:
    """By Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for at in range(len(rows)):
        unit = [cell / rows[at][at] for cell in rows[at]]
        rows = [[cell - row[at] * by for cell, by in zip(row, unit, strict=True)] for row in rows]
        rows[at] = unit
    return [row[-1] for row in rows]


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return float(sum(map(mul, one, other)))
