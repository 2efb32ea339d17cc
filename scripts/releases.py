"""Takes an earlier release from git's history, so that its code can be run."""

import subprocess
from pathlib import Path

RELEASES = {"1.0.0": "33430fe6f3f728973e25a988f8858e4ac1adbb62"}  # each one's commit

_ROOT = Path(__file__).parents[1]


def unpack_packages(version: str, folder: Path) -> list[Path]:
    """Returns the `__init__.py` of each of its packages."""
    command = ["git", "archive", RELEASES[version], "libs", "services"]
    archive = subprocess.run(command, cwd=_ROOT, capture_output=True)
    if archive.returncode:
        raise LookupError(
            f"this needs release {version}, commit {RELEASES[version]}, from git's history. "
            f"In a shallow clone, run `git fetch --unshallow`.\n{archive.stderr.decode()}"
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return sorted(folder.glob("*/*/*/__init__.py"))


def python_path(packages: list[Path]) -> dict[str, str]:
    return {"PYTHONPATH": ":".join(str(package.parents[1]) for package in packages)}
