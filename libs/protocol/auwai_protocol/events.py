"""The body of `POST /v1/sync`, and its answer."""

from typing import Annotated, Any, Literal, get_args

from pydantic import (
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from auwai_protocol import limits
from auwai_protocol.errors import ApiError
from auwai_protocol.fields import (
    Id,
    IdOrEmpty,
    Items,
    Model,
    RepoId,
    explain,
)
from auwai_protocol.payloads import (
    ClaimData,
    DisputeData,
    FactsData,
    FindingData,
    HistoryData,
    NoteData,
    PlacementsData,
    PlanData,
    PurgeData,
    ReadData,
    SnapshotData,
)
from auwai_protocol.terms import (
    EventType,
)


class _Event(Model):
    event_id: Id
    snapshot: Id
    author: Id
    principal: Id | None = None  # in a copy of a teammate's record, which a lost service had


class FactsEvent(_Event):
    """An event that replaces a chunk's facts."""

    type: Literal["facts"] = "facts"
    data: FactsData


class ReadEvent(_Event):
    """An event that records a read."""

    type: Literal["read"] = "read"
    data: ReadData


class FindingEvent(_Event):
    """An event that records a finding, or a change of its status."""

    type: Literal["finding"] = "finding"
    data: FindingData


class ClaimEvent(_Event):
    """An event that records a claim, or a change of its status."""

    type: Literal["claim"] = "claim"
    data: ClaimData


class SnapshotEvent(_Event):
    """An event that publishes one part of a snapshot."""

    type: Literal["snapshot"] = "snapshot"
    data: SnapshotData


class PlanEvent(_Event):
    """An event that records a plan."""

    type: Literal["plan"] = "plan"
    data: PlanData


class NoteEvent(_Event):
    """An event that records, replaces or retracts a note."""

    type: Literal["note"] = "note"
    data: NoteData


class DisputeEvent(_Event):
    """An event that records an objection to a note."""

    type: Literal["dispute"] = "dispute"
    data: DisputeData


class HistoryEvent(_Event):
    """An event that adds an entry to a finding's history."""

    type: Literal["history"] = "history"
    data: HistoryData


class PlacementsEvent(_Event):
    """An event that says where the lines of some anchors have gone."""

    type: Literal["placements"] = "placements"
    data: PlacementsData


class PurgeEvent(_Event):
    """An event that brings back a purge."""

    type: Literal["purge"] = "purge"
    data: PurgeData


Event = (
    FactsEvent
    | ReadEvent
    | FindingEvent
    | ClaimEvent
    | SnapshotEvent
    | PlanEvent
    | NoteEvent
    | DisputeEvent
    | HistoryEvent
    | PlacementsEvent
    | PurgeEvent
)


class InvalidEvent(Model):
    """A stand-in for an event that does not parse, so that it is rejected alone."""

    type: Literal["invalid"] = "invalid"
    event_id: str | None
    message: str


def _or_invalid(value: Any, parse_list: ValidatorFunctionWrapHandler) -> Any:
    try:
        return parse_list([value])[0]
    except ValidationError as error:
        if error.errors()[0]["loc"][1:]:
            message = explain(error).split(".", 2)[2]  # the path starts with its place and type
        else:
            *others, last = get_args(EventType)
            message = f"type: must be {', '.join(others)} or {last}"
        event_id = value.get("event_id") if isinstance(value, dict) else None
        shown = event_id.encode(errors="replace").decode() if isinstance(event_id, str) else None
        return InvalidEvent(event_id=shown, message=message)


class SyncRequest(Model):
    """A batch of events about one repository."""

    repo_id: RepoId
    events: Items[Annotated[Event | InvalidEvent, Field(discriminator="type")]]
    checkpoint: IdOrEmpty | None = None  # of the last answer that the caller has had
    restoring: Id | None = None  # one that the service has lost, while the caller sends all again
    offered: Items[Id] = Field(default=[], max_length=limits.PAGE_ROWS)  # extracted facts' digests

    @field_validator("events", mode="wrap")
    @classmethod
    def _each_stands_alone(cls, events: object, parse: ValidatorFunctionWrapHandler) -> object:
        if not isinstance(events, list):
            return parse(events)
        if len(events) > limits.EVENTS_PER_SYNC:
            raise ApiError("too_large", f"events: at most {limits.EVENTS_PER_SYNC} in one request")
        try:
            return parse(events)
        except ValidationError:
            return [_or_invalid(event, parse) for event in events]


class Rejection(Model):
    """An event that was not accepted, and why."""

    event_id: str | None
    code: str  # invalid_event, unknown_base or snapshot_mismatch
    message: str


class SyncAnswer(Model):
    """What became of a batch of events."""

    accepted: int
    duplicates: int
    rejected: list[Rejection]
    history: str = ""  # another value than last time means that what was sent before is not here
    checkpoint: str = ""  # release 1.0 gives none
    reset: bool = False  # the service has lost some of what it had at the caller's checkpoint
    labels_version: int = 0  # when it changes, each checkout should publish its labels again
    anchors_version: int = 0  # when it changes, the feed has more of the kind `anchors`
    principal: str = ""  # the caller's
    known: list[str] = []  # those of the offered digests whose facts need not be sent
