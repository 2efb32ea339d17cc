"""The code that a team works on, in a git repository, and the edits that its author makes."""

import random
import subprocess
from collections.abc import Mapping
from pathlib import Path

FILES = 24
LINES = 30  # of each file

_IDENTITY = {
    f"GIT_{who}_{what}": "member" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}


def git(folder: Path, environment: Mapping[str, str], *arguments: object) -> None:
    command = ["git", *map(str, arguments)]
    subprocess.run(
        command, cwd=folder, env=_IDENTITY | dict(environment), check=True, capture_output=True
    )


def make_remote(folder: Path, environment: Mapping[str, str]) -> None:
    folder.mkdir()
    for number in range(FILES):
        (folder / f"m{number}.py").write_text(_module(number))
    git(folder, environment, "init", "--initial-branch", "main")
    git(folder, environment, "add", ".")
    git(folder, environment, "commit", "--message", "Start")
    git(folder, environment, "config", "core.bare", "true")  # so that it takes pushes


def _module(number: int) -> str:
    steps = "".join(f"    value = value * {number} + {line}\n" for line in range(LINES // 2 - 2))
    return "".join(f"def {verb}_{number}(value):\n{steps}    return value\n" for verb in ("a", "b"))


def edit(root: Path, turn: int, rng: random.Random) -> None:
    """Adds a file, renames one, or adds, changes or deletes a line."""
    file = rng.choice(sorted(root.glob("m*.py")))
    lines = file.read_text().splitlines(keepends=True)
    row = rng.choice([at for at, line in enumerate(lines) if "value =" in line])
    match rng.randrange(6):
        case 0:
            (root / f"new{turn % 3}.py").write_text(f"def step_{turn}():\n    pass\n")
        case 1:
            file.rename(root / f"moved{turn}.py" if len(lines) % 2 else root / f"m{turn}x.py")
        case kind:
            new = [f"    value = value - {turn}\n"] * (kind != 2)
            file.write_text("".join([*lines[:row], *new, *lines[row + (kind < 4) :]]))
