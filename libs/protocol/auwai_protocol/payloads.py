"""The `data` of each type of event.

Lines count from the first line of their chunk. `chunk_start` says where that chunk stood in the
sender's file; it places the lines when no published snapshot holds the chunk.
"""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    model_validator,
)

from auwai_protocol import ids, limits
from auwai_protocol.fields import (
    Count,
    FactText,
    FilePath,
    Id,
    IdOrEmpty,
    Items,
    Kind,
    Label,
    Line,
    Millis,
    Model,
    NoteText,
    ObjectionText,
    Pair,
    QuestionText,
)
from auwai_protocol.recuts import last_line
from auwai_protocol.terms import (
    ClaimStatus,
    FactSource,
    FindingAction,
    FindingKind,
    FindingStatus,
    Freshness,
    PartStatus,
    Severity,
)


class _Lines(Model):
    start_line: Line
    end_line: Line

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end_line < self.start_line:
            raise ValueError("end_line must not come before start_line")
        return self


class FactData(_Lines):
    """One fact."""

    fact_key: Id
    kind: Kind
    text: FactText


class FactsData(Model):
    """All of a chunk's facts from one source."""

    chunk_id: Id
    path: FilePath
    source: FactSource
    facts: Items[FactData] = Field(max_length=limits.FACTS_PER_CHUNK)
    content_id: Id | None = None
    chunk_start: Line = 1

    @property
    def digest(self) -> str:
        """By which a caller asks whether the service has just these facts.

        A file's digests start alike, so that they lie together in an index.
        """
        said = self.model_dump_json(exclude={"chunk_start"})
        return ids.digest(self.path)[:4] + ids.digest(said)[:16]


class ReadData(Model):
    """A session's read of a chunk."""

    chunk_id: Id
    complete: bool
    content_id: Id | None = None
    session: Id = "default"
    # This author's own lines. Without them, it has had all if the read is complete, and else none.
    lines: Annotated[Items[Pair[Line, Line]], Field(max_length=limits.RANGES_PER_READ)] | None = (
        None
    )

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.lines and any(last < first for first, last in self.lines):
            raise ValueError("lines: a range must not end before it starts")
        return self


class FindingData(Model):
    """A finding, with its status and the anchor of its lines."""

    finding_id: Id
    text: NoteText
    severity: Severity = "info"
    status: FindingStatus = "open"
    status_version: Count = 0
    chunk_id: Id | None = None
    content_id: Id | None = None
    path: FilePath | None = None
    start_line: Line | None = None
    end_line: Line | None = None
    chunk_start: Line = 1
    lines_hash: Id | None = None
    kind: FindingKind = "finding"
    created_at: Millis | None = None  # when it was recorded


class CitationData(_Lines):
    """Lines that a claim cites."""

    path: FilePath
    status: ClaimStatus
    chunk_id: Id | None = None
    chunk_start: Line = 1
    content_id: Id | None = None
    lines_hash: Id | None = None


class Misquote(Model):
    """A wrong quote, by its place among those of its sentence, or else of the blocks below that."""

    number: Line
    quotes: Line
    is_block: bool = False
    name: FactText | None = None  # if the claim's text has it too


class ClaimData(Model):
    """A statement of an answer, as it was last judged."""

    claim_id: Id
    answer_id: Id
    text: NoteText
    status: ClaimStatus
    chunk_ids: Items[Id] = Field(max_length=limits.PAGE_ROWS)
    citations: Items[CitationData] = Field(default=[], max_length=limits.CITATIONS_PER_CLAIM)
    question: QuestionText | None = None  # that its answer is to
    misquotes: Items[Misquote] = Field(default=[], max_length=limits.QUOTES_PER_PART)


class AnchorData(_Lines):
    """Some lines, and what they are found again by. They may run on past their first chunk."""

    path: FilePath
    chunk_id: Id | None = None
    content_id: Id | None = None
    chunk_start: Line = 1
    lines_hash: Id | None = None


class NoteCitationData(AnchorData):
    """Lines that a note rests on."""

    # For a summary: the content id and the number of lines of each chunk that was read.
    contents: Items[Pair[Id, Line]] = Field(default=[], max_length=limits.CHUNKS_PER_CITATION)


class QuoteData(Model):
    """Where a quote is to be found by whoever has the cited lines. It holds none of its text."""

    citation: Count  # its place among the note's citations
    # Offsets into the cited lines, with LF between them. There is an ellipsis between two ranges.
    ranges: Items[Pair[Count, Count]] = Field(default=[], max_length=limits.QUOTES_PER_PART)
    # Or else a name from elsewhere in the file: hashes of its words, and the signs between them.
    words: Items[Id] = Field(default=[], max_length=limits.QUOTES_PER_PART)


class NotePartData(Model):
    """A sentence of an answer, or the whole text of another note."""

    text: NoteText
    status: PartStatus = "stated"
    citations: Items[Count] = Field(default=[], max_length=limits.CITATIONS_PER_CLAIM)
    # One for each `[code]` in the text, in order.
    quotes: Items[QuoteData | None] = Field(default=[], max_length=limits.QUOTES_PER_PART)


class NoteData(Model):
    """An answer, a fact or a summary. A higher version replaces a lower one."""

    note_id: Id
    kind: Literal["answer", "fact", "summary"]
    version: Line = 1
    retracted: bool = False  # then it has no question, parts or citations
    question: QuestionText | None = None
    parts: Items[NotePartData] = Field(default=[], max_length=limits.PARTS_PER_NOTE)
    citations: Items[NoteCitationData] = Field(default=[], max_length=limits.CITATIONS_PER_NOTE)
    created_at: Millis | None = None

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if not (self.parts or self.retracted):
            raise ValueError("parts: a note that is not retracted must have some")
        if sum(len(part.text) for part in self.parts) > 2 * limits.NOTE_CHARS:
            raise ValueError(f"parts: at most {2 * limits.NOTE_CHARS:,} characters in all")
        for part in self.parts:
            places = [*part.citations, *(quote.citation for quote in part.quotes if quote)]
            if any(place >= len(self.citations) for place in places):
                raise ValueError("parts: must point at the note's own citations")
        return self


class DisputeData(Model):
    """An objection to a note of any kind. An author's later one replaces the earlier."""

    note_id: Id
    text: ObjectionText


class HistoryData(Model):
    """One change to a finding, or a comment on it. See `auwai_protocol.history`."""

    entry_id: Id
    finding_id: Id
    action: FindingAction
    step: Count = 1
    at: Millis | None = None
    text: NoteText | None = None
    was: NoteText | None = None
    severity: Severity | None = None
    anchor: AnchorData | None = None
    status_version: Count = 0
    with_fix: bool = False
    inferred: bool = False

    @model_validator(mode="after")
    def _has_its_text(self) -> Self:
        if self.action == "commented" and not self.text:
            raise ValueError("text: a comment must have one")
        return self


class PlacementData(_Lines):
    """Where a ledger found an anchor's lines. These count from the first line of the file."""

    anchor_id: Id
    home: IdOrEmpty
    file_id: IdOrEmpty
    freshness: Freshness
    path: FilePath
    had_text: bool = False


class PlacementsData(Model):
    """What a ledger has found of the lines that are not simply where their chunk is."""

    placements: Items[PlacementData] = Field(max_length=limits.PLACEMENTS_PER_EVENT)


class PurgeData(Model):
    """A note that was purged, for a service that has forgotten so."""

    note_id: Id


class ManifestChunk(_Lines):
    """A chunk in a snapshot's manifest."""

    chunk_id: Id
    content_id: Id
    tokens: Count


class ManifestFile(Model):
    """A file in a snapshot's manifest."""

    path: FilePath
    chunks: Items[ManifestChunk]
    former_chunks: Items[ManifestChunk] = []  # as an earlier chunker version cuts the same text

    @model_validator(mode="after")
    def _has_one_text(self) -> Self:
        if self.former_chunks and last_line(self.former_chunks) != (last_line(self.chunks) or -1):
            raise ValueError(
                "chunks and former_chunks must each hold the same lines once, in order"
            )
        return self


class SnapshotLabels(Model):
    """What git says of a snapshot's tree."""

    commit: Id | None = None
    committed_at: Count = 0  # Unix seconds
    branch: Label | None = None
    dirty: bool = True  # the files are not all those of the commit, or not only those
    default_branch: bool = False  # the commit is, or was, the head of the default branch
    default_name: Label | None = None  # of that branch, if its remote bears that out
    ancestors: Items[Id] = Field(default=[], max_length=limits.ANCESTORS)  # the starts of their ids
    depth: Count | None = None  # its commits along first parents, if the clone has them all

    @property
    def is_mainline(self) -> bool:
        return self.default_branch and not self.dirty


class SnapshotData(Model):
    """One part of a snapshot's difference from `base`, or from the empty tree."""

    chunker_version: Count
    base: Id | None = None
    files: Items[ManifestFile] = []
    removed: Items[FilePath] = []
    labels: SnapshotLabels = Field(default_factory=SnapshotLabels)
    upload_id: Id = "whole"  # shared by the parts that belong together
    part: Line = 1
    parts: Line = 1

    @model_validator(mode="after")
    def _is_among_its_parts(self) -> Self:
        if self.part > self.parts:
            raise ValueError("part must not exceed parts")
        return self


class PlanData(Model):
    """A plan's outline. Its jobs carry the chunk ids, one segment each."""

    plan_id: Id
    pack: Id
    context_window: Count
    chunker_version: Count
    segments: Count
    chunks: Count
    tokens: Count
