"""The small files that a session keeps beside the ledger. A damaged one counts as none."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from auwai.checkout.locks import locked, replace_text
from auwai.checkout.root import HOME
from auwai_protocol import ids


class Prompt(NamedTuple):
    """What the user asked in the present turn."""

    text: str
    at: int  # Unix milliseconds


class Session:
    """One agent's task: its title, what it has been asked and told, and its last words."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", name)
        self._file = root / HOME / "sessions" / f"{stem}.{ids.digest(name)[:8]}.json"
        if not self._file.exists():
            self.entitle(None)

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


def _loaded(file: Path) -> object:
    try:
        return json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return None
