"""What can be said of each chunk of a file without quoting a body."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from auwai.checkout.spans import Chunk
from auwai.parsing.fact_text import defined_name
from auwai.parsing.outline import Definition, Occurrence, Outline
from auwai.parsing.records import FactRow
from auwai_protocol import ids, limits

_LONGEST_SIGNATURE = 300
_TITLED = ("suite", "test")
_MOST_KEYS = 40  # in a chunk. More are data, and not worth a fact each.

# Each of these makes one fact for each definition: its kind, and the words before the list.
_LISTS = {
    "import": ("import", "imports"),
    "base": ("inheritance", "inherits"),
    "call": ("call", "calls"),
    "env": ("env", "reads environment variable"),
    "table": ("sql", "uses table"),
}

# A fact's first row, the row after its last, its kind, what it is about, and its text.
_Draft = tuple[int, int, str, str, str]


def extract(outline: Outline, chunks: Sequence[Chunk]) -> list[list[FactRow]]:
    """The facts of each of a file's chunks. Every chunk gets at least one."""
    starts = [chunk.start_line - 1 for chunk in chunks]
    drafts: list[list[_Draft]] = [[] for _ in chunks]
    for draft in (*_definitions(outline), *_occurrences(outline.occurrences, starts)):
        drafts[bisect_right(starts, draft[0]) - 1].append(draft)

    namesakes: dict[tuple[str, str], int] = {}
    facts: list[list[FactRow]] = []
    for chunk, above, seen in zip(chunks, starts, drafts, strict=True):
        facts.append([])
        if not seen or sum(kind == "key" for _, _, kind, _, _ in seen) > _MOST_KEYS:
            seen = [_summary(chunk, seen)]
        for row, stop, kind, name, text in seen[: limits.FACTS_PER_CHUNK // 2]:
            namesakes[kind, name] = number = namesakes.get((kind, name), -1) + 1
            key = ids.fact_key(chunk.path, kind, name, number)
            first, last = row + 1 - above, min(stop, chunk.end_line) - above
            text = _clipped(text)
            facts[-1].append((key, kind, text, first, last, defined_name(kind, text)))
    return facts


def _clipped(text: str, limit: int = limits.FACT_CHARS) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _definitions(outline: Outline) -> Iterator[_Draft]:
    members: dict[Definition | None, dict[str, None]] = defaultdict(dict)
    for kind, member, _, owner in outline.occurrences:
        if kind == "member":
            members[owner][member] = None
    for each in outline.definitions:
        if each.kind != "impl" and each.name:
            text = _without_titles(each) + _clipped(each.signature, _LONGEST_SIGNATURE)
            text += f": {', '.join(members[each])}" if members and each in members else ""
            text += f" — {each.doc}" if each.doc else ""
            yield each.row, max(each.rows.stop, each.row + 1), each.kind, each.name, text


def _without_titles(defined: Definition) -> str:
    """The name of what a test defines. A title before it would be taken for the name."""
    if " " not in defined.name or defined.kind in _TITLED:
        return defined.name
    inside = len(list(takewhile(lambda kind: kind not in _TITLED, reversed(defined.enclosing))))
    if inside == len(defined.enclosing):
        return defined.name
    return ".".join(defined.name.replace(" > ", ".").split(".")[-inside - 1 :])


def _occurrences(occurrences: Sequence[Occurrence], starts: list[int]) -> Iterator[_Draft]:
    lists: dict[tuple[str, str, int], dict[str, int]] = defaultdict(dict)
    for kind, text, row, owner in occurrences:
        if kind in _LISTS and text:
            subject = owner.name if owner and kind != "import" else ""
            lists[kind, subject, bisect_right(starts, row)].setdefault(text, row)
        elif kind in ("route", "todo"):
            yield row, row + 1, kind, text.partition(" → ")[0], text
    for (kind, subject, _), rows in lists.items():
        fact_kind, verb = _LISTS[kind]
        verb += "s" * (len(rows) > 1 and not verb.endswith("s"))
        text = f"{subject} {verb} {', '.join(rows)}".lstrip()
        yield min(rows.values()), max(rows.values()) + 1, fact_kind, subject, text


def _summary(chunk: Chunk, seen: list[_Draft]) -> _Draft:
    about = ", ".join(name for _, _, _, name, _ in seen)
    about = about or (f"part of {chunk.symbol}" if chunk.symbol else "text")
    text = f"{chunk.path[-200:]}: {about}"
    return chunk.start_line - 1, chunk.end_line, "outline", chunk.symbol or "", text
