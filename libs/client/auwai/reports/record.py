"""What every format is made from. Paths, symbols, names and findings are anyone's text."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from auwai.checkout.labels import Labels
from auwai.checkout.spans import Ranges
from auwai.findings.finding import Finding
from auwai.review.record import Review
from auwai_protocol.coverage import COMPLETE, Tally, Weights, weigh


class ChunkCoverage(NamedTuple):
    """How much of one chunk has been read, and by whom."""

    chunk_id: str
    start_line: int
    end_line: int
    symbol: str | None
    tokens: int
    flags: int  # those of `auwai_protocol.coverage`
    read_ranges: Ranges  # in the file's lines. The team's partial reads have none.
    readers: list[str]
    partial_readers: list[str]  # those who are known to have had only some of its lines

    @property
    def is_complete(self) -> bool:
        return bool(self.flags & COMPLETE)


class FileCoverage(NamedTuple):
    """How much of one file has been read."""

    path: str
    name_on_disk: str  # which may spell an accent otherwise
    is_notebook: bool  # then its lines are those of its cells, which no other tool would count
    chunks: list[ChunkCoverage]

    @property
    def weights(self) -> Weights:
        return weigh((chunk.tokens, chunk.flags) for chunk in self.chunks)

    @property
    def lines(self) -> int:
        return sum(chunk.end_line - chunk.start_line + 1 for chunk in self.chunks)

    @property
    def read_lines(self) -> int:
        return sum(last - first + 1 for chunk in self.chunks for first, last in chunk.read_ranges)


class ChunkFact(NamedTuple):
    """A fact, as a report shows it."""

    kind: str
    text: str
    start_line: int  # in the chunk's lines
    author: str | None  # if it was not extracted


class Diff(NamedTuple):
    """What a report's changes are measured from."""

    ref: str
    merge_base: str


class RenderedReport(NamedTuple):
    """A report as the text of one format."""

    format: str
    content: str


class Report(NamedTuple):
    """Findings and read coverage, before they take a format."""

    repo_id: str
    snapshot: str
    of_team: bool
    diff: Diff | None  # with one, only the changed chunks and the findings in their files are here
    counts: Tally
    skipped_files: int
    files: list[FileCoverage]  # by path
    findings: list[Finding]  # redacted, of any status: the gravest first, then the oldest
    facts: Callable[[], Mapping[str, list[ChunkFact]]]  # redacted, by chunk id. It is slow.
    line_at: Callable[[str, int], str]  # of a file, by its number
    empty_files: Sequence[str] = ()  # which have no chunk. With a diff, none is here.
    labels: Callable[[], Labels] = Labels  # of the tree. It asks git.
    review: Callable[[], Review] | None = None  # of the diff. It is slow too.

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_open]
