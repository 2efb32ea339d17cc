import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest

from tests.support.checkout import functions
from tests.support.deployment import Api

ROOT = Path(__file__).parents[2]


def test_the_demo_reads_a_repository_through_three_processes_and_leaves_it_untouched(checkout):
    checkout.write("steps.py", functions(12))

    def state():
        return {path: path.stat().st_mtime_ns for path in checkout.root.rglob("*")}

    before = state()
    command = [sys.executable, "-m", "scripts.demo", "--repo", checkout.root, "--processes", "3"]
    options = {"cwd": ROOT, "env": checkout.environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--stay"], **options) as demo:
        try:
            output = "".join(takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            stay = re.search(r"Dashboard: (\S+)/#repo=(\S+)\nToken: (\S+)", output)
            api = Api(*stay.groups())
            assert api.get("/v1/coverage")["semantic_coverage"] == 1
        finally:
            demo.terminate()
    assert demo.returncode == 0
    with pytest.raises(OSError, match="refused"):
        api.get("/livez")
    assert "scripts, not agents" in output
    assert re.search(r'(?s)\[note \w+\] answer by "worker-1 .*, 1 relayed\.', output)
    assert "took over read-2" in output
    assert re.search(r"Team coverage: 1.0 .*\nA pulled fact, by lead: ", output)
    assert state() == before
