"""The small files that a session keeps beside the ledger. A damaged one counts as none."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auwai.checkout.locks import locked, replace_text
from auwai.checkout.root import HOME
from auwai_protocol import ids

_FOLDER = "sessions"
_SUFFIXES = (".json", ".prompt", ".told", ".md")


class Prompt(NamedTuple):
    """What the user asked in the present turn."""

    text: str
    at: int  # Unix milliseconds


class Session:
    """One agent's task: its title, what it has been asked and told, and its last words."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self._file = _file_of(root, name)
        if not self._file.exists():
            self.entitle(None)
        with suppress(OSError):
            os.utime(self._file)  # any use of a session keeps it from counting as idle

    @property
    def title(self) -> str | None:
        match _loaded(self._file):
            case {"title": str(title)}:
                return title
        return None

    def entitle(self, title: str | None) -> None:
        self._file.parent.mkdir(exist_ok=True)
        replace_text(self._file, json.dumps({"session": self.name, "title": title}) + "\n")

    @property
    def prompt(self) -> Prompt | None:
        match _loaded(self._file.with_suffix(".prompt")):
            case [str(text), int(at)]:
                return Prompt(text, at)
        return None

    def keep_prompt(self, prompt: Prompt) -> None:
        replace_text(self._file.with_suffix(".prompt"), json.dumps(prompt))

    def told(self) -> list[str]:
        return (
            stored if isinstance(stored := _loaded(self._file.with_suffix(".told")), list) else []
        )

    def tell(self, subjects: Iterable[str], most: int = 1) -> list[str]:
        """Up to `most` of the subjects that are news to the session. They will not be again."""
        file = self._file.with_suffix(".told")
        with locked(file):
            told = self.told()
            news = [subject for subject in subjects if subject not in told][:most]
            if news:
                file.write_text(json.dumps(told + news))
        return news

    def forget_told(self) -> None:
        self._file.with_suffix(".told").unlink(missing_ok=True)

    def keep_draft(self, text: str) -> None:
        """For a host that does not give its last hook the agent's final answer."""
        self._file.with_suffix(".md").write_text(text, "utf-8", "replace")

    def take_draft(self) -> str:
        file = self._file.with_suffix(".md")
        text = file.read_text("utf-8", "replace") if file.exists() else ""
        file.unlink(missing_ok=True)
        return text


def unwritten_since(root: Path, moment: int) -> Iterator[str]:
    """The sessions whose files are all older than a time in Unix milliseconds."""
    for file in (root / HOME / _FOLDER).glob("*.json"):
        if all(_written_at(file.with_suffix(suffix)) < moment for suffix in _SUFFIXES):
            match _loaded(file):
                case {"session": str(name)}:
                    yield name


def remove(root: Path, names: Iterable[str]) -> None:
    for name in names:
        for suffix in _SUFFIXES:
            _file_of(root, name).with_suffix(suffix).unlink(missing_ok=True)


def _file_of(root: Path, name: str) -> Path:
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", name)
    return root / HOME / _FOLDER / f"{stem}.{ids.digest(name)[:8]}.json"


def _written_at(file: Path) -> int:
    with suppress(FileNotFoundError):
        return file.stat().st_mtime_ns // 1_000_000
    return 0


def _loaded(file: Path) -> object:
    try:
        return json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return None
