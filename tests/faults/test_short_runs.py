"""`make faults` in short: the service keeps its promises, and the checker sees when it does not."""

import os
import re
import subprocess
import sys

import pytest

from tests.faults import breakages
from tests.support.backends import OWN_SERVERS, ROOT, each


def faults(tmp_path, *options, **variables):
    """What the run printed, and the promises that it found broken."""
    command = [sys.executable, "-m", "scripts.faults", "--keep", tmp_path, *map(str, options)]
    run = subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True
    )
    broken = set(re.findall(r"BROKEN (\w+):", run.stdout))
    assert (run.returncode, run.stderr) == (bool(broken), ""), run.stdout
    return run.stdout, broken


@pytest.mark.parametrize("pair", each(["postgresql+redis"], OWN_SERVERS))
def test_every_kind_of_fault_breaks_no_promise(tmp_path, pair):
    printed, broken = faults(tmp_path, "--pairs", pair, "--faults", 32)
    assert not broken, printed
    kinds = "cut empty failover fill kill pause prune restore skew switchover"
    assert re.search(f": 32 faults .* {kinds.replace(' ', ' .* ')}", printed)


def test_the_checker_fails_a_service_without_dedupe(tmp_path):
    broken_service = breakages.environment(tmp_path, breakages.dedupe)
    options = "--pairs", "sqlite+db", "--faults", 3, "--only", "cut client's sync"
    printed, broken = faults(tmp_path, *options, **broken_service)
    assert broken == {"events"}
    assert "accepted that was acknowledged before" in printed


def test_the_checker_fails_a_service_without_fencing(tmp_path):
    broken_service = breakages.environment(tmp_path, breakages.fencing)
    options = "--pairs", "sqlite+db", "--faults", 5, "--only", "pause client"
    printed, broken = faults(tmp_path, *options, **broken_service)
    assert broken == {"jobs"}
    assert re.search("has 2 accepted completions|by a lease that was not its last", printed)


def test_the_checker_fails_a_service_that_loses_skips_and_leaks(tmp_path):
    ways = breakages.durability, breakages.feed, breakages.scoping
    broken_service = breakages.environment(tmp_path, *ways)
    printed, broken = faults(tmp_path, "--pairs", "sqlite+db", "--faults", 0, **broken_service)
    assert broken == {"events", "pulls", "agreement", "isolation"}
    assert re.search(r"the acknowledged read event \w+ is lost", printed)


def test_the_checker_fails_a_service_that_disagrees_with_its_ledgers(tmp_path):
    ways = breakages.placements, breakages.statuses, breakages.answers, breakages.ancestry
    broken_service = breakages.environment(tmp_path, breakages.attribution, *ways)
    options = "--pairs", "sqlite+db", "--faults", 4, "--only", "restore", "empty", "--shown", 9999
    printed, broken = faults(tmp_path, *options, **broken_service)
    assert broken >= {"agreement", "branches"}
    for sign in ("on the status", "freshness", r"only \S+ shows (note|finding)", "under the names"):
        assert re.search(f"BROKEN agreement: .*{sign}", printed)


def test_the_checker_fails_a_service_that_hides_a_restore(tmp_path):
    broken_service = breakages.environment(tmp_path, breakages.checkpoints)
    options = "--pairs", "sqlite+db", "--faults", 1, "--only", "restore from the database"
    assert faults(tmp_path, *options, **broken_service)[1] >= {"events", "pulls"}
