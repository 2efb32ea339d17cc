"""Sessions and authors: whose task a read, a finding or a claim belongs to."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from auwai.checkout import HOME
from auwai.errors import bounded
from auwai.files import locked, replace_text
from auwai_protocol import ids, limits


def _named(variable: str, flag: str | None = None) -> str | None:
    if flag is not None:
        return bounded("the session's name", flag, limits.ID_CHARS)
    text = os.fsencode(os.environ.get(variable, "")).decode(errors="replace").strip()
    return bounded(variable, text, limits.ID_CHARS) if text else None


def agent_id() -> str | None:
    return _named("AUWAI_AGENT_ID")


class Session:
    def __init__(self, root: Path, name: str | None) -> None:
        self.name = _named("AUWAI_SESSION_ID", name) or "default"
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", self.name)
        self._file = root / HOME / "sessions" / f"{stem}.{ids.digest(self.name)[:8]}.json"
        if not self._file.exists():
            self.entitle(None)

    @property
    def title(self) -> str | None:
        title: str | None = json.loads(self._file.read_bytes())["title"]
        return title

    def entitle(self, title: str | None) -> None:
        self._file.parent.mkdir(exist_ok=True)
        replace_text(self._file, json.dumps({"session": self.name, "title": title}) + "\n")

    def tell(self, subjects: Iterable[str], most: int = 1) -> list[str]:
        """Up to `most` of the subjects that are news to the session. They will not be again."""
        file = self._file.with_suffix(".told")
        with locked(file):
            told = json.loads(file.read_bytes() or b"[]")
            news = [subject for subject in subjects if subject not in told][:most]
            if news:
                file.write_text(json.dumps(told + news))
        return news

    def forget_told(self) -> None:
        self._file.with_suffix(".told").unlink(missing_ok=True)

    @property
    def draft(self) -> Path:
        """Holds the last thing that the agent said, if its last hook is not given that."""
        return self._file.with_suffix(".md")
