"""The first entries of the outbox, as the events of one request."""

from typing import NamedTuple, get_args

from pydantic import ValidationError

from auwai.ledger import outbox
from auwai.ledger.outbox import Entry
from auwai.sync import standing
from auwai.sync.events import event_for, facts_for, is_own_writing
from auwai.workspace import Workspace
from auwai_protocol.events import Event
from auwai_protocol.fields import explain
from auwai_protocol.terms import FirstEventType

# The gateway answers nobody else while it parses a request, so these keep one short.
MOST_EVENTS = 500
_MOST_CHUNKS = 160  # with facts
_MOST_STATEMENTS = 1300  # facts, and parts of notes
_AHEAD = 2
_FEW_FACTS = 50  # which take less time to send than to offer
_LATER_CLAIM_STATUSES = ("relayed", "incomplete")

Failures = dict[str, tuple[str, str]]  # by event id, a code and a message


class Batch(NamedTuple):
    """Some entries, with the events of those that can be sent."""

    entries: list[Entry]
    events: list[Event]
    failures: Failures
    digests: dict[str, str]  # by event id, of the extracted facts that are worth offering first


class Batches:
    """Builds batches ahead of their turn. They count while the outbox still starts with them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._ahead: list[Batch] = []

    def first(self, waiting: list[Entry]) -> Batch:
        if self.upcoming and self.upcoming.entries == waiting[: len(self.upcoming.entries)]:
            return self._ahead.pop(0)
        self._ahead.clear()
        return _batch_of(self._workspace, waiting)

    @property
    def upcoming(self) -> Batch | None:
        return self._ahead[0] if self._ahead else None

    def build_ahead(self, waiting: list[Entry]) -> None:
        """Of the entries behind the batch that is being sent."""
        while len(self._ahead) < _AHEAD:
            if not (left := waiting[sum(len(batch.entries) for batch in self._ahead) :]):
                return
            self._ahead.append(_batch_of(self._workspace, left))


def _batch_of(workspace: Workspace, waiting: list[Entry]) -> Batch:
    ledger = workspace.ledger
    beyond = [place for place, entry in enumerate(waiting) if entry.type == "facts"][_MOST_CHUNKS:]
    waiting = waiting[: min(beyond, default=None)]
    entries, events, failures = list[Entry](), list[Event](), Failures()
    held, statements = facts_for(ledger, waiting), 0
    for entry in waiting:
        if statements >= _MOST_STATEMENTS:
            break
        entries.append(entry)
        if not workspace.config.notes.share and is_own_writing(ledger, entry, held):
            continue
        try:
            if event := event_for(ledger, entry, held):
                events.append(event)
                statements += len(event.data.facts) if event.type == "facts" else 0
                statements += len(event.data.parts) if event.type == "note" else 0
        except ValidationError as error:
            failures[entry.event_id] = "invalid_event", explain(error)
    if standing.is_first_release(ledger):
        failures |= held_from_first_release(events)
        return Batch(entries, [it for it in events if it.event_id not in failures], failures, {})
    return Batch(entries, events, failures, _digests(events))


def held_from_first_release(events: list[Event]) -> Failures:
    return {it.event_id: (outbox.HELD, "") for it in events if not _suits_first_release(it)}


def _suits_first_release(event: Event) -> bool:
    """It would take the copy of a teammate's fact for the sender's own."""
    if event.type == "claim":
        statuses = {event.data.status, *(each.status for each in event.data.citations)}
        return statuses.isdisjoint(_LATER_CLAIM_STATUSES)
    return event.type in get_args(FirstEventType) and not (
        event.type == "facts" and event.principal
    )


def _digests(events: list[Event]) -> dict[str, str]:
    """Any checkout of a chunk extracts the same facts, so a teammate may have sent them."""
    extracted = [it for it in events if it.type == "facts" and it.data.source == "extractor"]
    if sum(len(it.data.facts) for it in extracted) <= _FEW_FACTS:
        return {}
    return {it.event_id: it.data.digest for it in extracted}
