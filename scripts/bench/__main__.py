"""Runs the benchmarks. The exit status is 1 if a target is missed."""

import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from deploy.backends.kinds import DATABASES
from scripts.bench import (
    agreement,
    coverage,
    dashboard,
    gate,
    growth,
    jobs,
    load,
    long_life,
    recall,
    redaction,
    relevance,
    replay,
    speed,
    syncing,
    uses,
)
from scripts.bench.report import Figure

# The option that gives a suite its data.
_FOLDERS = {"relevance": "queries", "gate": "answers", "recall": "answers", "refs": "uses"}


def main() -> int:
    suites: dict[str, Callable[[Path], Iterator[Figure]]] = {
        "relevance": lambda scratch: relevance.measure(options.queries, scratch),
        "gate": lambda scratch: gate.measure(options.answers, scratch),
        "recall": lambda scratch: recall.measure(options.answers, scratch),
        "replay": lambda scratch: replay.measure(options.repo, scratch),
        "agreement": lambda scratch: agreement.measure(options.repo, scratch),
        "refs": lambda scratch: uses.measure(options.uses, scratch),
        "redaction": redaction.measure,
        "speed": speed.measure,
        "notes": recall.measure_speed,
        "scale": speed.measure_scale,
        "load": load.measure,
        "sync": syncing.measure,
        "long-life": long_life.measure,
        "backends": load.measure_backends,
        "jobs": jobs.measure,
        "dashboard": dashboard.measure,
        **{f"coverage-{name}": partial(coverage.measure, database=name) for name in DATABASES},
        **{f"growth-{name}": partial(growth.measure, database=name) for name in DATABASES},
    }
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=suites, default=suites)
    parser.add_argument("--queries", type=Path, help="the folder of labelled search queries")
    parser.add_argument("--answers", type=Path, help="the folder of questions and their answers")
    parser.add_argument("--repo", type=Path, default=Path(), help="whose history to replay")
    parser.add_argument("--uses", type=Path, help="the folder of labelled uses of definitions")
    options = parser.parse_args()
    missed = False
    for name in options.only:
        print(f"\n{name.title()}")
        if (folder := _FOLDERS.get(name)) and not getattr(options, folder):
            print(f"Not run: it needs {folder.upper()}=folder. See docs/performance.md.")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            for figure in suites[name](Path(scratch)):
                print(figure, flush=True)
                missed |= figure.is_missed
    return int(missed)


sys.exit(main())
