"""What the code defines, by the extracted facts and each chunk's links."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.ledger.connection import IN_LIST, Ledger, as_list, in_folder, is_within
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


def under(ledger: Ledger, path: str) -> list[Defined]:
    """Those of a file, or of every file below a folder, in the order of their lines."""
    where = is_within("?1") if path == "." else in_folder("chunks.path", "?1")
    return _select(ledger, "chunks CROSS JOIN facts", f"{where} ORDER BY 1, 2", path)


def of_chunk(ledger: Ledger, chunk_id: str) -> list[Defined]:
    return _select(ledger, "chunks CROSS JOIN facts", "chunk_id = ? ORDER BY id", chunk_id)


def named(ledger: Ledger, name: str, within: str = ".") -> list[Defined]:
    words = " ".join(f'"{word}"' for word in words_in(name).split())  # which hold no quotes
    where = "id IN (SELECT rowid FROM fact_words WHERE fact_words MATCH ?1) AND name = ?2"
    where += f" AND {is_within('?3')}"
    return _select(ledger, "facts CROSS JOIN chunks", where, words, name, within) if words else []


def extent(ledger: Ledger, defined: Defined) -> Span:
    """All the lines of a definition, with its decorators and the comments above it."""
    return extents(ledger, [defined])[0]


def extents(ledger: Ledger, defined: Sequence[Defined]) -> list[Span]:
    rows = ledger.run(
        "SELECT chunk_id, start_line - 1, extents FROM chunks JOIN links USING (serial)"
        f" WHERE chunk_id {IN_LIST}",
        as_list({each.chunk_id for each in defined}),
    )
    known = {chunk_id: (above, json.loads(listed)) for chunk_id, above, listed in rows}

    def whole(each: Defined) -> Span:
        above, longer = known[each.chunk_id]
        lines = longer.get(str(each.start_line - above))
        return Span(each.path, *(above + line for line in lines)) if lines else Span(*each[:3])

    return list(map(whole, defined))


def names(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """Each name that is defined, with each file that defines it."""
    return ledger.run(
        "SELECT DISTINCT name, chunks.path FROM facts JOIN chunks USING (chunk_id)"
        f" WHERE current AND name != '' AND {EXTRACTED_HERE}"
    )


def routes_in(ledger: Ledger, path: str) -> list[tuple[int, str]]:
    """The line and the text of each of a file's routes."""
    rows = ledger.run(
        "SELECT chunks.start_line + facts.start_line - 1, text FROM chunks CROSS JOIN facts"
        " USING (chunk_id) WHERE current AND chunks.path = ? AND kind = 'route'"
        f" AND {EXTRACTED_HERE}",
        path,
    )
    return sorted(rows)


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
