"""The change feed. A change is the whole present state of its subject, so it can be applied twice.

Lines count from the first line of their chunk, as in events.
"""

from typing import Annotated, Literal

from pydantic import Field

from auwai_protocol import limits
from auwai_protocol.fields import Count, FilePath, Id, Items, Line, Model, ObjectionText, RepoId
from auwai_protocol.paging import PageQuery
from auwai_protocol.payloads import (
    AnchorData,
    FactData,
    FindingData,
    HistoryData,
    NoteData,
    PlacementData,
)
from auwai_protocol.terms import ChangeKind, FactSource


class ChangesQuery(PageQuery):
    """Asks for the changes after a cursor, of one kind or else of all that release 1.0 has."""

    kind: ChangeKind | None = None
    checkpoint: Id | None = None  # of the last answer that the caller has had
    snapshot: Id | None = None  # whose extracted facts the caller has, so that they are left out


class SharedFact(FactData):
    """A fact in the change feed, with who stated it."""

    revision: Count
    source: FactSource
    path: FilePath
    chunk_start: Line
    author: Id
    principal: Id


class SharedFinding(FindingData):
    """A finding in the change feed, with who recorded it and at which snapshot."""

    snapshot: Id
    author: Id
    principal: Id


class SharedEntry(HistoryData):
    """An entry of a finding's history, and who it came from."""

    author: Id
    principal: Id


class FactsChange(Model):
    """The present facts of one chunk."""

    kind: Literal["facts"] = "facts"
    chunk_id: Id
    facts: list[SharedFact]  # all of the chunk's: any other was removed


class ChunkFactsQuery(Model):
    """Asks for the facts of some chunks, as the feed would give them."""

    repo_id: RepoId | None = None
    chunk_ids: Items[Id] = Field(max_length=limits.PAGE_ROWS)


class ChunkFacts(Model):
    """The present facts of some chunks."""

    changes: list[FactsChange]


class FindingChange(Model):
    """The present state of one finding."""

    kind: Literal["findings"] = "findings"
    finding_id: Id
    finding: SharedFinding | None  # None once purged
    history: list[SharedEntry] = []
    restored_by: Id | None = None


class CoverageChange(Model):
    """The team's present coverage of one chunk."""

    kind: Literal["coverage"] = "coverage"
    chunk_id: Id
    content_id: Id | None
    read: bool
    complete: bool
    has_fact: bool
    readers: list[Id] = []  # the first few authors. A later one alone makes no change.


class SharedNote(NoteData):
    """A note, and who it came from."""

    snapshot: Id
    author: Id
    principal: Id


class SharedDispute(Model):
    """An objection, and who it came from."""

    text: ObjectionText
    author: Id
    principal: Id


class NoteChange(Model):
    """The present state of a note, and all the objections to it."""

    kind: Literal["notes"] = "notes"
    note_id: Id
    note: SharedNote | None  # None if no `note` event gave it, as with a finding, or once purged
    disputes: list[SharedDispute]
    purged: bool = False
    restored_by: Id | None = None


class AnchorChange(Model):
    """Lines that some note or claim rests on, for each ledger to look for in its own tree."""

    kind: Literal["anchors"] = "anchors"
    anchor_id: Id
    anchor: AnchorData | None  # None once nothing rests on it
    rulings: list[PlacementData]  # those that stand where ledgers have disagreed


Change = FactsChange | FindingChange | CoverageChange | NoteChange | AnchorChange


class FeedPosition(Model):
    """Where a page of the change feed ends."""

    next_cursor: str  # also at the end of the feed, to resume from later
    has_more: bool
    reset: (
        bool  # the service has lost some of what the caller had, so this page starts the feed anew
    )
    checkpoint: str = ""  # release 1.0 gives none
    principal: str = ""  # the caller's


class Changes(FeedPosition):
    """One page of the change feed."""

    changes: list[Annotated[Change, Field(discriminator="kind")]]
