"""How long the local commands take on Django, each against a yardstick from the same minute."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from scripts.bench.corpus import django_checkout
from scripts.bench.memory import peak_megabytes
from scripts.bench.report import Figure

_AUWAI = str(Path(sys.executable).with_name("auwai"))
_FLOOR = [sys.executable, "-c", "import click, sqlite3, json, tomllib, hashlib"]
_PARSE = """
import pathlib, tree_sitter, tree_sitter_python
parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
for path in pathlib.Path().rglob("*.py"):
    parser.parse(path.read_bytes())
"""
_COLD = ["sh", "-c", '"$0" index && "$0" facts build', _AUWAI]
_EDITED = "django/contrib/auth/hashers.py"
_SETTLING_SECONDS = 2.5  # until then, Auwai trusts no file's times and hashes it

_QUICK = (
    (4, ["index"]),
    (4, ["search", "how are passwords hashed and verified"]),
    (4, ["search", "QuerySet"]),
    (4, ["facts", "search", "auth"]),
    (2.5, ["read", f"{_EDITED}:1-200"]),
    (4, ["refs", "make_password"]),
    (4, ["refs", "Model.save"]),
    (None, ["impact", "make_password"]),
    (None, ["map"]),
)


class Timing(NamedTuple):
    """How long a command took, and its yardstick."""

    seconds: float
    yardstick: float
    ratio: float

    def figure(self, name: str, at_most: float | None) -> Figure:
        detail = f"{self.seconds:.3f} s against {self.yardstick:.3f} s"
        return Figure(name, self.ratio, "x", detail, at_most=at_most)


def _seconds(root: Path, command: Sequence[str], stdin: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=root, input=stdin.encode(), capture_output=True, check=True)
    return time.perf_counter() - start


def in_turns(rounds: int, yardstick: Callable[[], float], subject: Callable[[], float]) -> Timing:
    """Medians. The two take turns, so that both meet the same noise."""
    pairs = [(subject(), yardstick()) for _ in range(rounds)]
    own, other = zip(*pairs, strict=True)
    return Timing(median(own), median(other), median(a / b for a, b in pairs))


def _forget(root: Path) -> None:
    shutil.rmtree(root / ".auwai", ignore_errors=True)
    os.sync()


def _cold(root: Path) -> float:
    _forget(root)
    return _seconds(root, _COLD)


def settle() -> None:
    compileall.compile_dir("libs", quiet=1)  # as pip does for any install that is not editable
    time.sleep(_SETTLING_SECONDS)


def settled_django(folder: Path, copies: int = 1) -> Path:
    root = django_checkout(folder, copies)
    settle()
    return root


def against_floor(root: Path, arguments: list[str], prepare: Callable[[], str] = str) -> Timing:
    """`prepare` runs before each round, and returns its standard input."""
    command = [_AUWAI, *arguments]
    return in_turns(21, lambda: _seconds(root, _FLOOR), lambda: _seconds(root, command, prepare()))


def measure(scratch: Path) -> Iterator[Figure]:
    root = settled_django(scratch / "django")
    cold = in_turns(5, lambda: _seconds(root, [sys.executable, "-c", _PARSE]), lambda: _cold(root))
    yield cold.figure("Cold index and facts build, against a bare parse", 2.5)

    for target, arguments in _QUICK:
        yield against_floor(root, arguments).figure(" ".join(arguments), target)
    yield _hook_against_read(root).figure("A hook for a read of 200 lines, against `read`", 1)
    code, edits = (root / _EDITED).read_text(), count()

    def edit() -> str:
        (root / _EDITED).write_text(code.replace("salt = ", f"salt{next(edits)} = ", 1))
        return ""

    timing = against_floor(root, ["index"], edit)
    yield timing.figure("index, with one file changed", 4)


def _hook_against_read(root: Path) -> Timing:
    """Each round is a new session, so both have a read to record."""
    lines, sessions = (root / _EDITED).read_text().split("\n")[:200], map(str, count())
    text = {"filePath": _EDITED, "content": "\n".join(lines), "startLine": 1, "numLines": 200}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Read", "cwd": str(root)}
    payload = event | {"tool_response": {"type": "text", "file": text}}
    read, hook = [_AUWAI, "read", f"{_EDITED}:1-200"], [_AUWAI, "hook", "claude-code"]
    return in_turns(
        21,
        lambda: _seconds(root, [*read, "--session", next(sessions)]),
        lambda: _seconds(root, hook, json.dumps(payload | {"session_id": next(sessions)})),
    )


def measure_scale(scratch: Path) -> Iterator[Figure]:
    small, large = settled_django(scratch / "small"), settled_django(scratch / "large", 10)
    cold = in_turns(3, lambda: _cold(small), lambda: _cold(large))
    yield cold.figure("Cold build of ten Djangos, against one", 12)
    query = [_AUWAI, *_QUICK[1][1]]
    search = in_turns(11, lambda: _seconds(small, query), lambda: _seconds(large, query))
    yield search.figure("search in ten Djangos, against one", None)
    for name, root, target in (("one Django", small, None), ("ten Djangos", large, 600)):
        _forget(root)
        with subprocess.Popen(_COLD, cwd=root, stdout=subprocess.DEVNULL) as process:
            peak = peak_megabytes(process)
        yield Figure(f"Memory of all processes, cold build of {name}", peak, " MB", at_most=target)
