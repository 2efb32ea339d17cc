"""Hashes by which some lines are recognised in any checkout."""

import zlib
from collections.abc import Sequence

from auwai_protocol import ids

OPENING_CHARS = 8


def opening(line: str) -> str:
    """A cheap hash of a line."""
    return f"{zlib.crc32(line.encode()):0{OPENING_CHARS}x}"


def lines_hash(lines: Sequence[str]) -> str:
    """It starts with the `opening` of the first line, which lets a search pass over most places."""
    return opening(lines[0]) + ids.digest(*lines) if lines else ""
