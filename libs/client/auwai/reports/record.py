"""What every format is made from. Paths, symbols, names and findings are anyone's text."""

from typing import Literal, NamedTuple, get_args

from auwai.findings import Finding
from auwai.ledger.reads import Ranges
from auwai_protocol.coverage import Tally
from auwai_protocol.terms import Severity

ReadState = Literal["unread", "partial", "complete"]


class ChunkCoverage(NamedTuple):
    chunk_id: str
    start_line: int
    end_line: int
    symbol: str | None
    tokens: int
    state: ReadState
    covered: bool
    read_ranges: Ranges  # in the file's lines. The team's partial reads have none.
    readers: list[str]


class FileCoverage(NamedTuple):
    path: str
    name_on_disk: str  # which may spell an accent otherwise
    is_notebook: bool  # then its lines are those of its cells, which no other tool would count
    chunks: list[ChunkCoverage]

    @property
    def tokens(self) -> int:
        return sum(chunk.tokens for chunk in self.chunks)

    @property
    def lines(self) -> int:
        return sum(chunk.end_line - chunk.start_line + 1 for chunk in self.chunks)

    @property
    def read_lines(self) -> int:
        return sum(last - first + 1 for chunk in self.chunks for first, last in chunk.read_ranges)


class Diff(NamedTuple):
    ref: str
    merge_base: str


class Report(NamedTuple):
    repo_id: str
    snapshot: str
    of_team: bool
    diff: Diff | None  # with one, only the changed chunks and the findings in their files are here
    counts: Tally
    skipped_files: int
    files: list[FileCoverage]  # by path
    findings: list[Finding]  # redacted, of any status, oldest first

    @property
    def open_findings(self) -> list[Finding]:
        """The gravest first."""
        still_open = (finding for finding in self.findings if finding.status == "open")
        return sorted(still_open, key=lambda it: -get_args(Severity).index(it.severity))
