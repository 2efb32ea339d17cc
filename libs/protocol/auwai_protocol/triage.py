"""Requests about one finding, and their answers."""

from typing import Self

from pydantic import model_validator

from auwai_protocol.fields import CommentText, Id, Model, NoteText, RepoId
from auwai_protocol.knowledge import AtSnapshot, Finding
from auwai_protocol.terms import FindingAction, FindingStatus, Severity


class FindingQuery(AtSnapshot):
    """Asks for one finding, with its history."""

    repo_id: RepoId | None = None
    finding_id: Id


class FindingRequest(Model):
    """A change to a finding."""

    repo_id: RepoId
    finding_id: Id
    author: Id | None = None  # by default, the caller's principal


class SetFindingStatus(FindingRequest, AtSnapshot):
    """Gives a finding another status. A change of its lines in the snapshot is the fix."""

    status: FindingStatus
    note: CommentText | None = None


class EditFinding(FindingRequest):
    """Gives a finding another text or severity."""

    text: NoteText | None = None
    severity: Severity | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.text is None and self.severity is None:
            raise ValueError("text: give it, or a severity")
        return self


class CommentOnFinding(FindingRequest):
    """Adds a comment to a finding's history."""

    text: CommentText


class FindingState(Model):
    """A finding's status, and the version that orders changes to it."""

    finding_id: str
    status: FindingStatus
    status_version: int


class HistoryEntry(Model):
    """One change to a finding, or a comment on it."""

    action: FindingAction
    status: FindingStatus | None
    text: str | None  # a comment, the reason for a status, or an edit's new text
    was: str | None  # the text before that edit
    severity: Severity | None
    path: str | None  # these three, if an edit gave it other lines
    start_line: int | None
    end_line: int | None
    author: str
    principal: str
    restored_by: str | None
    at: str


class FindingDetail(Model):
    """A finding, and all that has happened to it since it was recorded."""

    finding: Finding
    history: list[HistoryEntry]
