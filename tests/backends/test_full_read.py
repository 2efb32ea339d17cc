"""The demo, in which three workers read a repository and one dies, on each database and queue."""

import re
import subprocess
import sys

from tests.support.backends import DATABASES, QUEUES, ROOT, each
from tests.support.checkout import functions
from tests.support.deployment import USED_REPOS

ALL_PAIRS = [f"{database}+{queue}" for database in DATABASES for queue in QUEUES]
# With the demo's own test on sqlite+db, these cover each database and each queue.
COVERING_PAIRS = ["postgresql+redis", "mysql+kafka", "mariadb+rabbitmq"]


def pytest_generate_tests(metafunc):
    pairs = ALL_PAIRS if metafunc.config.getoption("--all-pairs") else COVERING_PAIRS
    metafunc.parametrize("pair", each(pairs))


def test_the_full_read_reaches_full_coverage(checkout, variables):
    checkout.write("steps.py", functions(6))
    flags = [
        f"--{k.removeprefix('AUWAI_').lower().replace('_', '-')}={v}" for k, v in variables.items()
    ]
    command = [sys.executable, "-m", "scripts.demo", "--repo", checkout.root, "--processes", "3"]
    output = subprocess.check_output(
        [*command, *flags], cwd=ROOT, env=checkout.environment, text=True
    )
    USED_REPOS.update(re.findall(r"demo/\w+", output))
    assert "took over read-" in output
    assert "Team coverage: 1.0 " in output
