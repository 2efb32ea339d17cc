"""Breaks the service while real clients work. The exit status is 1 if a promise was broken."""

import json
import math
import shutil
import signal
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from deploy.backends.kinds import DATABASES, QUEUES
from scripts.faults.checker import breaches
from scripts.faults.deployment import Setup
from scripts.faults.history import History
from scripts.faults.trial import TrialOptions, trial

# The shapes alternate, so that each database and each queue meets both.
_SETUPS = {
    f"{database}+{queue}": Setup(database, queue, "replicas" if (row + column) % 2 else "split")
    for row, database in enumerate(DATABASES)
    for column, queue in enumerate(QUEUES)
}


def _figures(history: History) -> dict[str, int]:
    """The last three figures show that the faults came where they hurt."""
    completions = Counter(call.status for call in history.calls if call.action == "complete")
    return {
        **Counter(sorted(fault.name.split()[0] for fault in history.faults)),
        "events": sum(call.answer["accepted"] for call in history.successes("sync")),
        "jobs": completions[200],
        "failed calls": sum(call.status in (None, 503) for call in history.calls),
        "duplicates": sum(call.answer["duplicates"] for call in history.successes("sync")),
        "late completions refused": completions[409],
    }


def _keeps_its_promises(setup: Setup, options: TrialOptions, keep: Path | None, shown: int) -> bool:
    folder = Path(tempfile.mkdtemp(prefix="auwai-faults-", dir=keep)).resolve()
    began = time.monotonic()
    history, final = trial(setup, options, folder)
    figures = ", ".join(f"{name} {n:,}" for name, n in _figures(history).items())
    print(f"{setup}: {len(history.faults)} faults in {time.monotonic() - began:.0f} s; {figures}")
    broken = breaches(history, final)
    for promise, listed in broken.items():
        for breach in listed[:shown]:
            print(f"  BROKEN {promise}: {breach}")
    if broken:
        record = {**asdict(history), **final._asdict(), "breaches": broken}
        (folder / "history.json").write_text(json.dumps(record, indent=1))
        print(f"  The history, the logs and the ledgers are in {folder}")
    else:
        shutil.rmtree(folder)
    sys.stdout.flush()
    return not broken


def main() -> int:
    parser = ArgumentParser(prog="python -m scripts.faults", description=__doc__)
    parser.add_argument(
        "--pairs", nargs="+", choices=_SETUPS, default=_SETUPS, metavar="DATABASE+QUEUE"
    )
    parser.add_argument("--faults", type=int, default=125, help="on each pair")
    parser.add_argument("--seconds", type=float, default=math.inf, help="of faults on each pair")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=[], help="such as: cut 'kill database'")
    parser.add_argument("--keep", type=Path, help="the folder in which a failed run is left")
    parser.add_argument("--shown", type=int, default=5, help="breaches of each promise")
    flags = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind
    options = TrialOptions(flags.seed, flags.faults, flags.seconds, flags.only)
    kept = [
        _keeps_its_promises(_SETUPS[pair], options, flags.keep, flags.shown) for pair in flags.pairs
    ]
    return int(not all(kept))


sys.exit(main())
