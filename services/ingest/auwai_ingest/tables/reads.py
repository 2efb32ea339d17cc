"""Who has read which chunk, and the coverage that follows."""

import json
from typing import NamedTuple

from auwai_adapters.database import Table
from auwai_protocol import ids, limits
from auwai_protocol.ranges import Ranges, merged


class ReadRow(NamedTuple):
    """One session's best read of a chunk."""

    repo_id: str
    chunk_id: str
    reader: str  # a hash of principal, author and session
    complete: int
    session: str
    snapshot: str
    author: str
    principal: str
    read_at: int
    line_ranges: str | None = None  # JSON, if its events gave lines

    @property
    def lines(self) -> Ranges | None:
        """None stands for the whole chunk."""
        if self.line_ranges is None:
            return None if self.complete else []
        return [(first, last) for first, last in json.loads(self.line_ranges)]

    def joined(self, other: "ReadRow", lines: Ranges) -> "ReadRow":
        """This read together with another of the same reader, given the lines of both."""
        kept = merged(lines)[: limits.RANGES_PER_READ]
        return self._replace(
            complete=max(self.complete, other.complete), line_ranges=json.dumps(kept)
        )


class CoverageRow(NamedTuple):
    """The team's coverage flags for a chunk."""

    coverage_key: str
    repo_id: str
    chunk_id: str
    content_id: str | None
    flags: int


def coverage_key(repo_id: str, chunk_id: str) -> str:
    return ids.digest(repo_id, chunk_id)


READS = Table("chunk_reads", ReadRow, ["repo_id", "chunk_id", "reader"])
COVERAGE = Table("coverage", CoverageRow, ["coverage_key"])
