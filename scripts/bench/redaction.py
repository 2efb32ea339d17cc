"""How many secrets are masked, and how many harmless lines are changed."""

import re
from collections.abc import Iterator
from pathlib import Path

from auwai_protocol.redaction import REDACTED, redact
from scripts.bench.corpus import DJANGO, fetched
from scripts.bench.report import Figure

SECRETS = ("r8Tq2-LmV0xZp41", "hunter2", "9f86d081884c7d659a2feaa0c55ad015", "Tr0ub4dor_x3")
_TOPIC = re.compile(r"(?i)passw|secret|token|authoriz|api.key")


def lines_of(name: str) -> tuple[list[str], list[str]]:
    """Those that have a place for a secret, and the harmless ones."""
    text = (Path(__file__).with_name("secrets") / f"{name}.txt").read_text("utf-8")
    lines = [line.replace("¶", "\n") for line in text.splitlines() if not line.startswith("#")]
    return [it for it in lines if "§" in it], [it for it in lines if "§" not in it]


def _share(name: str, outcomes: list[bool]) -> Figure:
    counted = f"{sum(outcomes):,} of {len(outcomes):,}"
    return Figure(name, 100 * sum(outcomes) / len(outcomes), "%", counted)


def measure(_: Path) -> Iterator[Figure]:
    for name in ("developed", "unseen"):
        places, harmless = lines_of(name)
        masked = [it not in redact(line.replace("§", it)) for line in places for it in SECRETS]
        yield _share(f"Secrets masked, {name}", masked)
        yield _share(f"Harmless lines changed, {name}", [redact(it) != it for it in harmless])
    root = fetched(DJANGO)
    files = (*root.glob("django/**/*.py"), *root.glob("docs/**/*.txt"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    changed = [REDACTED in redact(line) for line in lines if _TOPIC.search(line)]
    yield _share("Django's lines about secrets changed, outside its tests", changed)
