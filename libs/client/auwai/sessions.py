"""Sessions and authors: whose task a read, a finding or a claim belongs to."""

import json
import os
import re
from pathlib import Path

from auwai.checkout import HOME
from auwai.errors import bounded
from auwai.files import replace_text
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
