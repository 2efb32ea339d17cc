"""What the code defines, by the extracted facts and each chunk's links."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.ledger.connection import IN_LIST, Ledger, as_list, in_folder, is_within
from auwai.ledger.facts import in_both

_DEFINITIONS = """
    SELECT path, chunks.start_line + extracted.start_line - 1,
        chunks.start_line + extracted.end_line - 1, kind, text, chunk_id, name
    FROM {} USING (serial) WHERE current AND name != '' AND {}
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
    return _select(ledger, "chunks CROSS JOIN extracted", f"{where} ORDER BY 1, 2", path)


def of_chunk(ledger: Ledger, chunk_id: str) -> list[Defined]:
    where = "chunk_id = ? ORDER BY position"
    return _select(ledger, "chunks CROSS JOIN extracted", where, chunk_id)


def named(ledger: Ledger, name: str, within: str = ".") -> list[Defined]:
    where = f"name = ?1 AND {is_within('?2')} ORDER BY 1, 2"
    return _select(ledger, "extracted CROSS JOIN chunks", where, name, within)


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
        "SELECT DISTINCT name, path FROM extracted JOIN chunks USING (serial)"
        " WHERE current AND name != ''"
    )


def routes_in(ledger: Ledger, path: str) -> list[tuple[int, str]]:
    """The line and the text of each of a file's routes."""
    rows = ledger.run(
        "SELECT now_at + start_line - 1, text FROM extracted_facts"
        " WHERE now_at AND path = ? AND kind = 'route'",
        path,
    )
    return sorted(rows)


def around(ledger: Ledger, chunk_id: str | None, line: int) -> str | None:
    """The innermost name around a line of a chunk, by the facts of this ledger or of the team."""
    holding = in_both(
        "SELECT name, start_line FROM {facts} WHERE chunk_id = ?1 AND name != ''"
        " AND kind != 'variable' AND ?2 BETWEEN start_line AND end_line"
    )
    found = ledger.column(f"{holding} ORDER BY start_line DESC LIMIT 1", chunk_id, line)
    return next(iter(found), None)


def files_defining(ledger: Ledger, name: str, file_name: str, since: int) -> list[str]:
    """The files called `file_name` in which a definition of `name` came after an index run."""
    return ledger.column(
        "SELECT DISTINCT path FROM extracted CROSS JOIN chunks USING (serial)"
        " WHERE current AND since > ?1 AND substr('/' || path, -length(?2)) = ?2"
        " AND name = ?3 AND name != ''",
        *(since, f"/{file_name}", name),
    )


def _select(ledger: Ledger, tables: str, where: str, *values: object) -> list[Defined]:
    return list(map(Defined._make, ledger.run(_DEFINITIONS.format(tables, where), *values)))
