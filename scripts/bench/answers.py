"""Questions about real projects, each with the answer that a model gave, and the projects' code."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scripts.bench.corpus import ANSWERED, fetched


class Answer(NamedTuple):
    """A question about a project, and what a model answered."""

    question: str
    text: str  # in Markdown


class Answered(NamedTuple):
    """A project, in a copy that has no ledger yet, and the answers about it."""

    name: str
    root: Path
    answers: list[Answer]


def answered_projects(folder: Path, scratch: Path) -> Iterator[Answered]:
    """Each NAME.jsonl has the answers about one of the two projects, or the code in src/NAME."""
    for file in sorted(folder.glob("*.jsonl")):
        name, known = file.stem, ANSWERED.get(file.stem)
        code = fetched(known) if known else folder / "src" / name
        rows = map(json.loads, file.read_bytes().splitlines())
        answers = [Answer(row["question"], row["answer"]) for row in rows]
        yield Answered(name, shutil.copytree(code, scratch / name, symlinks=True), answers)
