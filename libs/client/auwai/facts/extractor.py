"""What can be said of each chunk of a file without quoting a body."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auwai.indexing import prose
from auwai.indexing.syntax import Definition, Syntax, parse
from auwai.ledger.chunks import Chunk
from auwai.ledger.facts import Statement
from auwai_protocol import ids, limits

_LONGEST_SIGNATURE = 300


class _Sighting(NamedTuple):
    kind: str
    name: str
    text: str
    rows: range


def extract(lines: Sequence[str], chunks: Sequence[Chunk]) -> list[list[Statement]]:
    """The facts of each of a file's chunks. Every chunk gets at least one."""
    path, starts = chunks[0].path, [chunk.start_line - 1 for chunk in chunks]

    def place(row: int) -> int:
        return bisect_right(starts, row) - 1

    sightings: list[list[_Sighting]] = [[] for _ in chunks]
    if syntax := parse(path, lines):
        imports = defaultdict(list)
        for row, module in syntax.imports:
            imports[place(row)].append((row, module))
        for at, found in imports.items():
            sightings[at].append(_imports(found))
        for definition in syntax.definitions:
            sightings[place(definition.row)].append(_definition(definition))
        outlines = _code_outlines(chunks, syntax)
    else:
        outlines = _prose_outlines(chunks, prose.headings(path, lines))

    namesakes = Counter[tuple[str, str]]()
    statements: list[list[Statement]] = []
    for chunk, seen, outline in zip(chunks, sightings, outlines, strict=True):
        statements.append([])
        for kind, name, text, rows in seen[: limits.FACTS_PER_CHUNK] or [outline]:
            key = ids.fact_key(path, kind, name, namesakes[kind, name])
            namesakes[kind, name] += 1
            above = chunk.start_line - 1
            first, last = rows.start + 1 - above, min(rows.stop, chunk.end_line) - above
            statements[-1].append(Statement(key, kind, _clipped(text), first, last))
    return statements


def _clipped(text: str, limit: int = limits.FACT_CHARS) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _definition(found: Definition) -> _Sighting:
    text = found.name + _clipped(found.signature, _LONGEST_SIGNATURE)
    text += f" — {found.doc}" if found.doc else ""
    return _Sighting(found.kind, found.name, text, range(found.row, found.rows.stop))


def _imports(found: list[tuple[int, str]]) -> _Sighting:
    modules = ", ".join(dict.fromkeys(module for _, module in found))
    return _Sighting("import", "", f"imports {modules}", range(found[0][0], found[-1][0] + 1))


def _outline(chunk: Chunk, name: str, about: str) -> _Sighting:
    rows = range(chunk.start_line - 1, chunk.end_line)
    return _Sighting("outline", name, f"{chunk.path[-200:]}: {about}", rows)


def _code_outlines(chunks: Sequence[Chunk], syntax: Syntax) -> Iterator[_Sighting]:
    upcoming, around = syntax.definitions[::-1], list[Definition]()
    for chunk in chunks:
        row = chunk.start_line - 1
        while upcoming and upcoming[-1].rows.start <= row:
            around.append(upcoming.pop())
        while around and row not in around[-1].rows:
            around.pop()
        name = around[-1].name if around else ""
        yield _outline(chunk, name, f"part of {name}" if name else "top-level code")


def _prose_outlines(chunks: Sequence[Chunk], headings: list[prose.Heading]) -> Iterator[_Sighting]:
    upcoming, last = headings[::-1], ""
    for chunk in chunks:
        titles = []
        while upcoming and upcoming[-1].row < chunk.end_line:
            titles.append(upcoming.pop().title)
        if titles:
            yield _outline(chunk, titles[0], "; ".join(titles))
            last = titles[-1]
        else:
            yield _outline(chunk, last, f"part of {last}" if last else "text")
