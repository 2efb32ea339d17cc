"""Where to look for the lines of a chunk that has left the tree, or that was never in it."""

import zlib
from collections import defaultdict
from functools import lru_cache

from auwai.ledger import Ledger, chunks
from auwai.ledger.chunks import Chunk

OPENING_CHARS = 8


def opening(line: str) -> str:
    """A cheap hash of a line."""
    return f"{zlib.crc32(line.encode()):0{OPENING_CHARS}x}"


def definition_at(ledger: Ledger, chunk_id: str | None, line: int) -> str | None:
    """The innermost one around a line of a chunk, by the facts of this ledger or of the team."""
    names = ledger.column(
        "SELECT name FROM facts WHERE chunk_id = ? AND name != '' AND kind != 'variable'"
        " AND ? BETWEEN start_line AND end_line ORDER BY start_line DESC LIMIT 1",
        *(chunk_id, line),
    )
    return names[0] if names else None


def renamed_to(ledger: Ledger, path: str, since: int, definition: str | None) -> str | None:
    """The file that has most of a lost file's chunks, or else its name and that definition."""
    heirs = ledger.column(
        "SELECT new.path FROM chunks old JOIN chunks new USING (content_id)"
        " WHERE old.path = ? AND new.current AND new.since > max(old.since, ?)"
        " GROUP BY new.path ORDER BY SUM(new.tokens) DESC LIMIT 1",
        *(path, since),
    )
    if definition and not heirs:
        heirs = ledger.column(
            "SELECT DISTINCT chunks.path FROM chunks CROSS JOIN facts USING (chunk_id)"
            " WHERE current AND since > ?1 AND substr('/' || chunks.path, -length(?2)) = ?2"
            " AND name = ?3",
            *(since, "/" + path.rpartition("/")[2], definition),
        )
    return heirs[0] if len(heirs) == 1 else None


def chunks_with_line(ledger: Ledger, wanted: str) -> list[Chunk]:
    """Those that have the first line of a pulled finding, given its `opening`."""
    pulled = ledger.column(
        "SELECT substr(lines_hash, 1, ?) FROM findings WHERE principal IS NOT NULL", OPENING_CHARS
    )
    places = _places(ledger, ledger.meta["snapshot"], frozenset([*pulled, wanted]))
    return list(chunks.by_id(ledger, places.get(wanted, ())).values())


@lru_cache(maxsize=1)
def _places(ledger: Ledger, _snapshot: str, openings: frozenset[str]) -> dict[str, set[str]]:
    """One pass over the tree serves every finding of a list."""
    found = defaultdict(set)
    texts = ledger.run(
        "SELECT chunk_id, text FROM chunks JOIN contents USING (content_id) WHERE current"
    )
    for chunk_id, text in texts:
        for each in openings.intersection(map(opening, text.split("\n"))):
            found[each].add(chunk_id)
    return found
