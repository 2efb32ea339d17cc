"""Which chunks hold the lines that have changed since a branch left another."""

from pathlib import Path
from typing import NamedTuple

from auwai.indexing.diff import diff_since
from auwai.ledger import Ledger, chunks


class Changes(NamedTuple):
    """The chunks with changed lines, and the commit that they were compared with."""

    base: str  # the commit
    chunk_ids: set[str]


def changes_since(root: Path, ledger: Ledger, ref: str) -> Changes:
    diff = diff_since(root, ledger, ref)
    held = (chunk for span in diff.changed for chunk in chunks.overlapping(ledger, span))
    return Changes(diff.base, {chunk.chunk_id for chunk in held})
