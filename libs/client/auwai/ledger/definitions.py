"""What the code defines and uses, by the extracted facts and each chunk's links."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.ledger.connection import Ledger, is_within
from auwai.ledger.facts import EXTRACTED_HERE
from auwai.parsing.fact_text import words_in

_DEFINITIONS = f"""
    SELECT chunks.path, chunks.start_line + facts.start_line - 1,
        chunks.start_line + facts.end_line - 1, kind, text, chunk_id, name
    FROM {{}} USING (chunk_id) WHERE current AND name != '' AND {EXTRACTED_HERE} AND {{}}
"""


class Defined(NamedTuple):
    """A definition in the snapshot, with lines of its file."""

    path: str
    start_line: int
    end_line: int
    kind: str
    text: str
    chunk_id: str
    name: str  # without qualifiers


class FileLinks(NamedTuple):
    """The names that a file imports and uses, one to a line."""

    path: str
    imports: str
    uses: str


def under(ledger: Ledger, path: str) -> list[Defined]:
    """Those of a file, or of every file below a folder, in the order of their lines."""
    return _select(ledger, "chunks CROSS JOIN facts", f"{is_within('?1')} ORDER BY 1, 2", path)


def of_chunk(ledger: Ledger, chunk_id: str) -> list[Defined]:
    return _select(ledger, "chunks CROSS JOIN facts", "chunk_id = ? ORDER BY id", chunk_id)


def named(ledger: Ledger, name: str, within: str = ".") -> list[Defined]:
    words = " ".join(f'"{word}"' for word in words_in(name).split())  # which hold no quotes
    where = "id IN (SELECT rowid FROM fact_words WHERE fact_words MATCH ?1) AND name = ?2"
    where += f" AND {is_within('?3')}"
    return _select(ledger, "facts CROSS JOIN chunks", where, words, name, within) if words else []


def extent(ledger: Ledger, defined: Defined) -> Span:
    """All the lines of a definition, with its decorators and the comments above it."""
    start, extents = ledger.run(
        "SELECT start_line, extents FROM chunks JOIN links USING (serial) WHERE chunk_id = ?",
        defined.chunk_id,
    ).fetchone()
    lines = json.loads(extents).get(str(defined.start_line - start + 1))
    return (
        Span(defined.path, *(start + line - 1 for line in lines)) if lines else Span(*defined[:3])
    )


def names(ledger: Ledger) -> Iterator[tuple[str, str, str]]:
    """The name, path and kind of every definition: all that the graph of files needs."""
    return ledger.run(
        "SELECT name, chunks.path, kind FROM facts JOIN chunks USING (chunk_id)"
        f" WHERE current AND name != '' AND {EXTRACTED_HERE}"
    )


def links(ledger: Ledger) -> Iterator[FileLinks]:
    rows = ledger.run(
        "SELECT path, group_concat(imports, char(10)), group_concat(uses, char(10))"
        " FROM chunks JOIN links USING (serial) GROUP BY path ORDER BY path"
    )
    return map(FileLinks._make, rows)


def around(ledger: Ledger, chunk_id: str | None, line: int) -> str | None:
    """The innermost name around a line of a chunk, by the facts of this ledger or of the team."""
    found = ledger.column(
        "SELECT name FROM facts WHERE chunk_id = ? AND name != '' AND kind != 'variable'"
        " AND ? BETWEEN start_line AND end_line ORDER BY start_line DESC LIMIT 1",
        *(chunk_id, line),
    )
    return next(iter(found), None)


def files_defining(ledger: Ledger, name: str, file_name: str, since: int) -> list[str]:
    """The files called `file_name` in which a definition of `name` came after an index run."""
    return ledger.column(
        "SELECT DISTINCT chunks.path FROM chunks CROSS JOIN facts USING (chunk_id)"
        " WHERE current AND since > ?1 AND substr('/' || chunks.path, -length(?2)) = ?2"
        " AND name = ?3",
        *(since, f"/{file_name}", name),
    )


def _select(ledger: Ledger, tables: str, where: str, *values: object) -> list[Defined]:
    return list(map(Defined._make, ledger.run(_DEFINITIONS.format(tables, where), *values)))
