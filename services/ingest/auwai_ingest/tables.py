"""The rows that ingest reads and writes. `auwai_adapters.database.schema` creates their tables."""

import json
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json, to_json

from auwai_adapters.database import Table
from auwai_protocol import ids
from auwai_protocol.errors import ApiError
from auwai_protocol.freshness import Cited, Placement
from auwai_protocol.history import Entry
from auwai_protocol.ranges import Ranges
from auwai_protocol.terms import (
    ChangeKind,
    ClaimStatus,
    FactSource,
    FindingKind,
    FindingStatus,
    Freshness,
    NoteKind,
    Severity,
)

DERIVED = 0  # the version of a note that only a `finding` or a `facts` event has given
MAINLINE = ""  # the key of the default branch, whose name a local branch may have too
NoteState = Literal["live", "retracted", "purged"]


class RepoRow(NamedTuple):
    """A repository, with the counter that numbers its changes."""

    repo_id: str
    history: str
    last_serial: int
    epoch: str = ""  # see `checkpoints.py`
    secret: str = ""  # which seals its checkpoints
    began_at: int = 0
    pinned: str | None = None  # the default snapshot, if an operator has chosen one
    labels_version: int = 0
    anchors_version: int = 0
    last_loss: str = ""  # a hash of the last lost checkpoint that a caller has shown
    merged_into: str | None = None  # then this row is all that is left

    @property
    def told_history(self) -> str:
        """A 1.0 client has no checkpoint, and sends everything again when this changes."""
        return self.history + self.last_loss

    def require_open(self) -> None:
        if self.merged_into:
            advice = f"run auwai init --repo-id {shlex.quote(self.merged_into)}"
            raise ApiError("conflict", f"{self.repo_id} has been merged into another; {advice}")


class EpochRow(NamedTuple):
    """An epoch that has ended, and the last serial that it gave."""

    repo_id: str
    epoch: str
    last_serial: int
    ended_at: int


class ResentRow(NamedTuple):
    """How a note or an entry came here, if it may have been at a service that lost it."""

    repo_id: str
    subject: str
    standing: int
    restored_by: str | None


class SeenEventRow(NamedTuple):
    """The id of a merged event, by which a repeat is known."""

    repo_id: str
    event_id: str
    seen_at: int


class ChangeRow(NamedTuple):
    """A subject's place in the change feed."""

    repo_id: str
    kind: ChangeKind
    subject: str
    serial_no: int
    only_extracted: int = 0  # no agent has ever had a fact on this chunk


class SnapshotRow(NamedTuple):
    """A published snapshot, and where it came from in git."""

    repo_id: str
    snapshot: str
    serial_no: int
    chunker_version: int
    git_commit: str | None
    committed_at: int
    branch: str | None
    dirty: int
    default_branch: int
    author: str
    principal: str
    published_at: int


class BranchRow(NamedTuple):
    """A branch's latest snapshot, and what tells whether another is later."""

    repo_id: str
    branch_key: str
    serial_no: int
    name: str
    snapshot: str
    chunker_version: int
    git_commit: str | None
    committed_at: int
    ancestors: str  # with spaces between them
    depth: int | None
    dirty: int
    standing: int
    author: str
    principal: str
    updated_at: int

    def is_hidden_by(self, mainline: "list[BranchRow]") -> bool:
        return self.branch_key != MAINLINE and any(row.name == self.name for row in mainline)


def branch_key(name: str) -> str:
    return ids.digest("branch", name)


class SnapshotPartRow(NamedTuple):
    """One part of a snapshot's upload, kept until the others arrive."""

    repo_id: str
    upload: str
    part: int
    file_ids: str  # a JSON object by path, with null for a removed file
    received_at: int


class ShardRow(NamedTuple):
    """The shard that fills one slot of a snapshot."""

    repo_id: str
    snapshot: str
    slot: int
    shard_id: str


class ShardFileRow(NamedTuple):
    """One file of a shard."""

    repo_id: str
    shard_id: str
    file_id: str
    path: str


class FileChunkRow(NamedTuple):
    """One chunk of one version of a file."""

    repo_id: str
    file_id: str
    chunk_id: str
    slot: int
    content_id: str
    start_line: int
    end_line: int
    tokens: int


class OtherCutRow(NamedTuple):
    """Where a chunk of another chunker version lies in one version of a file."""

    repo_id: str
    file_id: str
    chunk_id: str
    slot: int
    start_line: int
    end_line: int


class OverlapRow(NamedTuple):
    """One source of an `Overlap`."""

    repo_id: str
    overlap_id: str
    source_id: str
    is_inside: int
    chunk_id: str
    content_id: str


class PackedFact(NamedTuple):
    """What differs between the extracted facts of one chunk."""

    fact_key: str
    revision: int
    kind: str
    text: str
    start_line: int
    end_line: int
    first_seen: int


class FactRow(NamedTuple):
    """A fact on a chunk, from one source and owner.

    The last of a chunk's extracted facts holds the others, which have the serials before its own.
    """

    repo_id: str
    serial_no: int
    chunk_id: str
    source: FactSource
    owner: str  # empty for an extractor's facts, else a hash of principal and author
    fact_key: str
    revision: int
    kind: str
    text: str
    path: str
    start_line: int
    end_line: int
    chunk_start: int
    snapshot: str
    author: str
    principal: str
    first_seen: int
    last_seen: int
    earlier: str | None = None  # JSON: each a `PackedFact`
    digest: str | None = None  # of the extractor's event
    path_key: str | None = None  # only of an extractor's

    @property
    def note_id(self) -> str:
        return ids.fact_note_id(self.chunk_id, self.fact_key, self.author)

    @property
    def substance(self) -> object:
        """What a puller would notice. Republishing the same fact changes none of it."""
        return self.kind, self.text, self.path, self.start_line, self.end_line

    @property
    def texts(self) -> list[str]:
        return [*(text for _, _, _, text, *_ in from_json(self.earlier or "[]")), self.text]

    @property
    def facts(self) -> "list[FactRow]":
        """A row for each fact that this one stands for."""
        if not self.earlier:
            return [self]
        packed = from_json(self.earlier)
        repo_id, last, chunk_id, source, owner = self[:5]
        origin = self.chunk_start, self.snapshot, self.author, self.principal
        earlier = (
            FactRow(
                *(repo_id, serial, chunk_id, source, owner, key, revision, kind, text),
                *(self.path, start, end, *origin, first_seen, self.last_seen),
            )
            for serial, (key, revision, kind, text, start, end, first_seen) in enumerate(
                packed, last - len(packed)
            )
        )
        return [*earlier, self]


def unpacked(rows: Iterable[FactRow]) -> Iterator[FactRow]:
    return (fact for row in rows for fact in row.facts)


class WordRow(NamedTuple):
    """A word by which the finding or the note with this serial can be found."""

    repo_id: str
    word: str
    serial_no: int


class FactWordRow(NamedTuple):
    """A word of some rows of facts. No other row of the word has a serial among theirs."""

    repo_id: str
    word: str
    serial_no: int  # the last
    earlier: str | None = None  # JSON: the others

    @classmethod
    def of(cls, repo_id: str, word: str, serials: Sequence[int]) -> "FactWordRow":
        *earlier, last = serials
        return cls(repo_id, word, last, to_json(earlier).decode() if earlier else None)

    @property
    def serials(self) -> list[int]:
        return [*from_json(self.earlier or "[]"), self.serial_no]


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


class CoverageRow(NamedTuple):
    """The team's coverage flags for a chunk."""

    coverage_key: str
    repo_id: str
    chunk_id: str
    content_id: str | None
    flags: int


def coverage_key(repo_id: str, chunk_id: str) -> str:
    return ids.digest(repo_id, chunk_id)


class Recorded(NamedTuple):
    """Some cited lines, and the snapshot that they were seen in."""

    cited: Cited
    snapshot: str


class AnchorRow(NamedTuple):
    """Lines that a note or a claim rests on."""

    repo_id: str
    anchor_id: str
    anchor: str  # JSON: a `Cited`, without contents
    cited_at: int = 0  # when a record that cites it last changed


class PlacementRow(NamedTuple):
    """A `Placement` that stands."""

    repo_id: str
    placement_key: str
    anchor_id: str
    home: str
    file_id: str
    freshness: Freshness
    path: str
    start_line: int
    end_line: int
    had_text: int
    is_ruling: int
    received_at: int

    @property
    def placement(self) -> Placement:
        return Placement(*self[2:9], bool(self.had_text))


class EntryRow(NamedTuple):
    """An entry of a finding's history."""

    repo_id: str
    finding_id: str
    entry_id: str
    body: str  # JSON

    @property
    def entry(self) -> Entry:
        return Entry.decoded(self.body)


class FindingRow(NamedTuple):
    """A finding, with its latest status."""

    repo_id: str
    finding_id: str
    serial_no: int
    text: str
    severity: Severity
    status: FindingStatus
    status_version: int
    chunk_id: str | None
    content_id: str | None
    path: str | None
    start_line: int | None
    end_line: int | None
    chunk_start: int
    lines_hash: str | None
    snapshot: str
    author: str
    principal: str
    created_at: int
    kind: FindingKind = "finding"
    with_fix: int = 0
    anchor_id: str | None = None

    @property
    def note_id(self) -> str:
        return self.finding_id

    @property
    def cited(self) -> Cited | None:
        return Cited.of_finding(self._asdict())

    @property
    def recorded(self) -> list[Recorded]:
        return [Recorded(cited, self.snapshot)] if (cited := self.cited) else []

    def takes(self, entry: Entry) -> bool:
        """Its text stands under its principal's name, so no other may change that."""
        return not entry.rewords or entry.principal == self.principal


class NoteRow(NamedTuple):
    """A note of any kind, or what is left of one to bar its return."""

    repo_id: str
    note_id: str
    serial_no: int
    kind: NoteKind
    version: int
    state: NoteState
    text: str  # all that a search looks at, so with the question
    question: str | None
    parts: str | None  # JSON; None in a derived row, which has only its text
    citations: str  # JSON
    snapshot: str
    author: str
    principal: str
    created_at: int

    @property
    def recorded(self) -> list[Recorded]:
        stored = map(Cited.of_finding, json.loads(self.citations))
        return [Recorded(cited, self.snapshot) for cited in stored if cited]

    def emptied(self, state: NoteState) -> "NoteRow":
        return self._replace(state=state, text="", question=None, parts="[]", citations="[]")


class DisputeRow(NamedTuple):
    """One author's latest objection to a note."""

    repo_id: str
    note_id: str
    serial_no: int
    objector: str  # a hash of principal and author
    text: str
    snapshot: str
    author: str
    principal: str
    created_at: int


class ClaimRow(NamedTuple):
    """A claim, as it was last judged."""

    repo_id: str
    claim_id: str
    serial_no: int
    answer_id: str
    text: str
    status: ClaimStatus
    chunk_ids: str  # JSON
    citations: str  # JSON
    snapshot: str
    author: str
    principal: str
    created_at: int
    question: str | None = None
    misquotes: str | None = None  # JSON

    @property
    def recorded(self) -> list[Recorded]:
        return [Recorded(Cited.of(each), self.snapshot) for each in json.loads(self.citations)]


class ClaimChunkRow(NamedTuple):
    """A chunk that the claim with this serial cites."""

    repo_id: str
    chunk_id: str
    serial_no: int


class PlanRow(NamedTuple):
    """The outline of a plan."""

    repo_id: str
    plan_id: str
    serial_no: int
    pack: str
    context_window: int
    chunker_version: int
    segments: int
    chunks: int
    tokens: int
    snapshot: str
    author: str
    principal: str
    created_at: int


REPOS = Table("repos", RepoRow, ["repo_id"])
EPOCHS = Table("epochs", EpochRow, ["repo_id", "epoch"])
RESENT = Table("resent", ResentRow, ["repo_id", "subject"])
SEEN_EVENTS = Table("seen_events", SeenEventRow, ["repo_id", "event_id"])
CHANGE_FEED = Table("change_feed", ChangeRow, ["repo_id", "kind", "subject"])
SNAPSHOTS = Table("snapshots", SnapshotRow, ["repo_id", "snapshot"])
BRANCHES = Table("branches", BranchRow, ["repo_id", "branch_key"])
SNAPSHOT_PARTS = Table("snapshot_parts", SnapshotPartRow, ["repo_id", "upload", "part"])
SNAPSHOT_SHARDS = Table("snapshot_shards", ShardRow, ["repo_id", "snapshot", "slot"])
SHARD_FILES = Table("shard_files", ShardFileRow, ["repo_id", "shard_id", "file_id"])
FILE_CHUNKS = Table("file_chunks", FileChunkRow, ["repo_id", "file_id", "chunk_id"])
OTHER_CUTS = Table("other_cuts", OtherCutRow, ["repo_id", "chunk_id", "file_id"])
OVERLAPS = Table("chunk_overlaps", OverlapRow, ["repo_id", "overlap_id", "source_id"])
FACTS = Table("facts", FactRow, ["repo_id", "serial_no"])
FACT_WORDS = Table("fact_words", FactWordRow, WordRow._fields)
READS = Table("chunk_reads", ReadRow, ["repo_id", "chunk_id", "reader"])
COVERAGE = Table("coverage", CoverageRow, ["coverage_key"])
ANCHORS = Table("anchors", AnchorRow, ["repo_id", "anchor_id"])
PLACEMENTS = Table("placements", PlacementRow, ["repo_id", "placement_key"])
HISTORY = Table("finding_history", EntryRow, ["repo_id", "finding_id", "entry_id"])
FINDINGS = Table("findings", FindingRow, ["repo_id", "finding_id"])
FINDING_WORDS = Table("finding_words", WordRow, WordRow._fields)
NOTES = Table("notes", NoteRow, ["repo_id", "note_id"])
NOTE_WORDS = Table("note_words", WordRow, WordRow._fields)
DISPUTES = Table("disputes", DisputeRow, ["repo_id", "note_id", "objector"])
CLAIMS = Table("claims", ClaimRow, ["repo_id", "claim_id"])
CLAIM_CHUNKS = Table("claim_chunks", ClaimChunkRow, ClaimChunkRow._fields)
PLANS = Table("plans", PlanRow, ["repo_id", "plan_id"])

ALL_TABLES: tuple[Table[Any], ...] = (
    *(REPOS, SEEN_EVENTS, CHANGE_FEED, READS, COVERAGE, PLANS),
    *(SNAPSHOTS, SNAPSHOT_PARTS, SNAPSHOT_SHARDS, SHARD_FILES, FILE_CHUNKS, OTHER_CUTS, OVERLAPS),
    *(FACTS, FACT_WORDS, FINDINGS, FINDING_WORDS, CLAIMS, CLAIM_CHUNKS),
    *(NOTES, NOTE_WORDS, DISPUTES, HISTORY, ANCHORS, PLACEMENTS, BRANCHES, EPOCHS, RESENT),
)
