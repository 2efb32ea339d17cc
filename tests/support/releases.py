"""Earlier releases, taken from git's history and run as real processes."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from scripts.releases import python_path, unpack_packages
from tests.support.checkout import Checkout
from tests.support.deployment import deployment_at

_WHERE = """\
import importlib, sys
for name in sys.argv[1:]:
    print(importlib.import_module(name).__file__)
"""


class Release(NamedTuple):
    """An earlier release. A process that has its `variables` runs its code, and not today's."""

    version: str
    variables: dict

    def at(self, checkout):
        """The same checkout, in which commands are run by this release."""
        return Checkout(checkout.root, checkout.environment | self.variables)

    def serving(self, folder, **variables):
        return deployment_at(folder, **variables | self.variables)


def unpack(version, folder):
    packages = unpack_packages(version, folder)
    variables = python_path(packages)

    # Today's packages have the same names, and every test would pass if they were imported.
    command = [sys.executable, "-c", _WHERE, *(package.parent.name for package in packages)]
    imported = subprocess.check_output(command, env=variables, cwd=folder, text=True)
    assert [Path(line) for line in imported.splitlines()] == packages
    command = [sys.executable, "-m", "auwai", "--version"]
    printed = subprocess.check_output(command, env=variables, cwd=folder, text=True)
    assert printed == f"auwai {version}\n"
    return Release(version, variables)


def losses(before, after, place=""):
    """Each JSON value in `before` that `after` lacks or has changed. `after` may have more keys."""
    if isinstance(before, dict) and isinstance(after, dict):
        gone = [f"{place}/{key} is gone" for key in before if key not in after]
        pairs = [(key, before[key], after[key]) for key in before if key in after]
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        gone, pairs = [], zip(range(len(before)), before, after, strict=True)
    elif before == after and isinstance(before, bool) == isinstance(after, bool):
        return []
    else:
        return [f"{place} was {before!r}, and is {after!r}"]
    return gone + [loss for key, old, new in pairs for loss in losses(old, new, f"{place}/{key}")]


def upgraded(checkout):
    """The checkout of an earlier release, in which commands are now run by today's."""
    variables = {name: v for name, v in checkout.environment.items() if name != "PYTHONPATH"}
    return Checkout(checkout.root, variables)
