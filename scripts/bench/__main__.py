"""Runs the benchmarks. The exit status is 1 if a target is missed."""

import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from deploy.backends.kinds import DATABASES
from scripts.bench import dashboard, growth, jobs, load, relevance, speed, syncing
from scripts.bench.report import Figure


def main() -> int:
    suites: dict[str, Callable[[Path], Iterator[Figure]]] = {
        "relevance": lambda scratch: relevance.measure(options.queries, scratch),
        "speed": speed.measure,
        "scale": speed.measure_scale,
        "load": load.measure,
        "sync": syncing.measure,
        "backends": load.measure_backends,
        "jobs": jobs.measure,
        "dashboard": dashboard.measure,
        **{f"growth-{name}": partial(growth.measure, database=name) for name in DATABASES},
    }
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=suites, default=suites)
    parser.add_argument("--queries", type=Path, help="the folder of labelled search queries")
    options = parser.parse_args()
    missed = False
    for name in options.only:
        print(f"\n{name.title()}")
        if name == "relevance" and not options.queries:
            print("Not run: it needs QUERIES=folder. See docs/performance.md.")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            for figure in suites[name](Path(scratch)):
                print(figure, flush=True)
                missed |= figure.is_missed
    return int(missed)


sys.exit(main())
