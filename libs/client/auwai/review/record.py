"""What a review is made of."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from auwai.checkout.spans import Span
from auwai.ledger.files import Notice
from auwai.reading.pages import Excerpt
from auwai.references.resolving.certainty import Certainty

if TYPE_CHECKING:
    from auwai.notes.note import Note

Reason = Literal["changed", "caller", "test"]


class Item(NamedTuple):
    """Lines that a reviewer has a reason to see."""

    reason: Reason
    path: str
    start_line: int
    end_line: int
    read: bool
    uses: list[str]  # the changed or removed definitions that a caller or a test uses
    certainty: Certainty | None  # of that use

    @property
    def span(self) -> Span:
        return Span(self.path, self.start_line, self.end_line)


class Sampled(NamedTuple):
    """A definition with more callers, or more tests, than a review asks for."""

    name: str
    path: str
    reason: Reason
    total: int
    listed: int


class Edit(NamedTuple):
    """What the diff says of a place on a page."""

    path: str
    start_line: int  # of the added lines, or else of the line that now follows the removed ones
    added: int
    removed: list[str]
    omitted: int  # further removed lines, which would have crowded the page


class Margin(NamedTuple):
    """What a review puts beside a page of source."""

    items: list[Item]  # the unread ones that the page has lines of
    edits: list[Edit]
    left: int  # the required items that are unread after it


class ReviewPage(NamedTuple):
    """A page of the lines that a reviewer has yet to read, and its `Margin`."""

    chunks: list[Excerpt]
    items: list[Item]
    edits: list[Edit]
    left: int
    notices: list[Notice]
    notes: list[Note]


class Review(NamedTuple):
    """What the reviewer of a change must have seen. It is `ok` once the required items are read."""

    ok: bool
    merge_base: str
    reviewer: str  # in words
    required: list[Reason]
    items: list[Item]
    sampled: list[Sampled]
    deleted: list[str]  # files, which have no lines left to read
    skipped: list[str]  # changed files that are not indexed
    notes: list[Note]  # and open findings, that the change touches or outdates
    omitted_notes: int
    page: ReviewPage | None = None  # if one was asked for

    @property
    def due(self) -> list[Item]:
        return [item for item in self.items if item.reason in self.required and not item.read]
