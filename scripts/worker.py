"""A stand-in for a coding agent. It takes segments in turn, but only counts what it is given.

Run it in a checkout: `python worker.py NAME [--stall-after SEGMENTS]`.
"""

import argparse
import json
import signal
import subprocess
import sys
import time
from itertools import count
from typing import Any

_STALLED_LEASE_SECONDS = 5


def fullread(step: str, *arguments: object) -> Any:
    command = [sys.executable, "-m", "auwai", "fullread", step, "--remote", "--json"]
    result = subprocess.run([*command, *map(str, arguments)], stdout=subprocess.PIPE, check=True)
    return json.loads(result.stdout)


def next_job(name: str, lease_seconds: int) -> Any:
    """Waits while others hold leases, since one of them may never come back."""
    while not (job := fullread("claim", "--worker", name, "--lease-seconds", lease_seconds)["job"]):
        if not fullread("status")["leased"]:
            return fullread("claim", "--worker", name)["job"]
        time.sleep(1)
    return job


def work(name: str, stall_after: int | None) -> None:
    for finished in count():
        stalls = finished == stall_after
        job = next_job(name, _STALLED_LEASE_SECONDS if stalls else 900)
        if job is None:
            return
        if stalls:
            fullread("read", "--job", job["job_id"], "--max-bytes", 2000)
            print(job["payload"]["segment"], flush=True)
            signal.pause()
        chunks = fullread("read", "--job", job["job_id"], "--max-bytes", 0)["chunks"]
        lines = sum(chunk["text"].count("\n") for chunk in chunks)
        summary = f"A script was given {lines} lines of {len({c['path'] for c in chunks})} files."
        fullread("done", "--job", job["job_id"], "--summary", summary)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--stall-after", type=int, help="print the next segment's name, and hang")
    options = parser.parse_args()
    work(options.name, options.stall_after)
