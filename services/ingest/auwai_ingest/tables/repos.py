"""A repository, and what orders and counts its changes."""

import shlex
from typing import NamedTuple

from auwai_adapters.database import Table
from auwai_protocol.errors import ApiError
from auwai_protocol.terms import (
    ChangeKind,
)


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


REPOS = Table("repos", RepoRow, ["repo_id"])
EPOCHS = Table("epochs", EpochRow, ["repo_id", "epoch"])
RESENT = Table("resent", ResentRow, ["repo_id", "subject"])
SEEN_EVENTS = Table("seen_events", SeenEventRow, ["repo_id", "event_id"])
CHANGE_FEED = Table("change_feed", ChangeRow, ["repo_id", "kind", "subject"])
