"""The error log: failures that a hook or a background sync hid from the agent."""

import time
from contextlib import suppress
from pathlib import Path

from auwai.checkout.locks import locked, replace_text
from auwai.checkout.root import HOME, make_home
from auwai.printable import escaped

_KEPT_LINES, _WIDTH = 100, 1000
_RECENT_SECONDS = 24 * 3600


def log_of(root: Path) -> Path:
    return root / HOME / "agents.log"


def record(root: Path, message: str) -> None:
    """A repeat replaces the earlier line, so that an outage does not push out all the rest."""
    log, message = log_of(root), escaped(" ".join(message.split())[:_WIDTH])
    with suppress(OSError), locked(make_home(root)):
        lines = [line for line in _lines(log) if line.partition(" ")[2] != message]
        lines.append(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {message}")
        replace_text(log, "".join(f"{line}\n" for line in lines[-_KEPT_LINES:]))


def latest(root: Path) -> str | None:
    """The last one, unless it is over a day old."""
    lines = _lines(log := log_of(root))
    return lines[-1] if lines and time.time() - log.stat().st_mtime < _RECENT_SECONDS else None


def _lines(log: Path) -> list[str]:
    return log.read_text("utf-8", "replace").splitlines() if log.is_file() else []
