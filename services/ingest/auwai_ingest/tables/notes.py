"""Findings, other notes and claims, and the lines that they rest on."""

import json
from typing import Literal, NamedTuple

from auwai_adapters.database import Table
from auwai_protocol.freshness import Cited, Placement
from auwai_protocol.history import Entry
from auwai_protocol.terms import (
    ClaimStatus,
    FindingKind,
    FindingStatus,
    Freshness,
    NoteKind,
    Severity,
)

DERIVED = 0  # the version of a note that only a `finding` or a `facts` event has given
NoteState = Literal["live", "retracted", "purged"]


class WordRow(NamedTuple):
    """A word by which the finding or the note with this serial can be found."""

    repo_id: str
    word: str
    serial_no: int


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
