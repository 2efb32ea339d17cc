import subprocess
import sys
from pathlib import Path

from tests.support.checkout import functions

ROOT = Path(__file__).parents[2]


def test_the_demo_reads_a_repository_through_three_processes_and_leaves_it_untouched(checkout):
    checkout.write("steps.py", functions(12))

    def state():
        return {path: path.stat().st_mtime_ns for path in checkout.root.rglob("*")}

    before = state()
    command = [sys.executable, "-m", "scripts.demo", "--repo", checkout.root, "--processes", "3"]
    output = subprocess.check_output(command, cwd=ROOT, env=checkout.environment, text=True)
    assert "scripts, not agents" in output
    assert "took over read-2" in output
    assert "Team coverage: 1.0 " in output.splitlines()[-2]
    assert output.splitlines()[-1].startswith("A pulled fact, by lead: ")
    assert state() == before
