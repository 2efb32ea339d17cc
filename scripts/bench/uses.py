"""How many of the uses that `auwai refs` lists are real, and how many real ones it lists."""

import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from auwai import Auwai
from scripts.bench.corpus import Project, fetched
from scripts.bench.report import Figure

Place = tuple[str, int]

_TARGETS = {"resolved": (95, 87), "listed": (60, 98)}  # precision and recall, in per cent


def tree_of(labels: dict[str, Any]) -> Path:
    """Only a Debian package unpacks without a folder around its files."""
    registry, root = labels["registry"], labels["root"]
    return fetched(
        Project(registry, labels["package"], root if registry == "debian" else f"*/{root}")
    )


def hits(repo: Auwai, symbol: dict[str, Any]) -> dict[str, set[Place]]:
    """Without imports and exports, and without the places that the labels leave open."""
    at = f"{symbol['path']}:{symbol['line']}"
    found = repo.refs(symbol["name"].rpartition(".")[2], at=at, limit=sys.maxsize).references
    undecided = set(map(tuple, symbol["unknown"]))
    uses = [use for use in found if not use.is_import and use[:2] not in undecided]
    return {
        "resolved": {use[:2] for use in uses if use.certainty == "resolved"},
        "listed": {use[:2] for use in uses},
    }


def _figures(name: str, counts: Counter[tuple[str, str]], *, has_targets: bool) -> Iterator[Figure]:
    for kind, targets in _TARGETS.items():
        right = counts[kind, "right"]
        for what, error, target in zip(
            ("precision", "recall"), ("wrong", "missed"), targets, strict=True
        ):
            share = 100 * right / max(right + counts[kind, error], 1)
            detail = f"{right:,} right, {counts[kind, error]:,} {error}"
            yield Figure(
                f"{name}, {kind}: {what}", share, "%", detail, target if has_targets else None
            )


def measure(folder: Path, scratch: Path) -> Iterator[Figure]:
    everything, hard = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for file in sorted(folder.glob("*.json")):
        labels, counts = json.loads(file.read_bytes()), Counter[tuple[str, str]]()
        repo = Auwai.open(shutil.copytree(tree_of(labels), scratch / file.stem, symlinks=True))
        for symbol in labels["symbols"]:
            real = set(map(tuple, symbol["uses"]))
            for kind, found in hits(repo, symbol).items():
                outcomes = {"right": found & real, "wrong": found - real, "missed": real - found}
                tally = {(kind, outcome): len(places) for outcome, places in outcomes.items()}
                counts.update(tally)
                hard.update(tally if symbol["hard"] else {})
        everything += counts
        yield from _figures(file.stem, counts, has_targets=False)
    yield from _figures("The hard half", hard, has_targets=False)
    yield from _figures("All", everything, has_targets=True)
