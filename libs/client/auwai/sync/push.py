"""Drains the outbox. An entry leaves it only once the service has answered for it."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from auwai.checkout import git
from auwai.checkout.locks import locked
from auwai.errors import Refused, Unreachable
from auwai.facts.sharing import post_due_facts
from auwai.ledger import outbox, team
from auwai.ledger.outbox import Entry
from auwai.sync import manifests
from auwai.sync.events import event_for, is_own_writing
from auwai.sync.service import Service
from auwai.verify.claims import judge_again
from auwai.workspace import Workspace
from auwai_protocol import ids, routes
from auwai_protocol.events import Event, Rejection, SyncRequest
from auwai_protocol.fields import explain

# The gateway answers nobody else while it parses a request, so these keep one short.
_EVENTS_PER_BATCH = 500
_FACTS_PER_BATCH = 800
_CHUNKS_PER_PART = 500


Progress = Callable[[str], None]


class Pushed(NamedTuple):
    """How many events the service took, and how many it had already."""

    sent: int
    duplicates: int


def silent(status: str) -> None:
    pass


def push(workspace: Workspace, service: Service, progress: Progress = silent) -> Pushed:
    judge_again(workspace.ledger)
    post_due_facts(workspace)
    with locked(workspace.ledger.path.with_name("sync.lock")):
        pusher = _Pusher(workspace, service, progress)
        pusher.drain()
        if pusher.found_another_history:
            team.start_over(workspace.ledger)
            pusher.drain()
    return Pushed(pusher.sent, pusher.duplicates)


class _Pusher:
    def __init__(self, workspace: Workspace, service: Service, progress: Progress) -> None:
        self._progress = progress
        self._workspace, self._ledger, self._service = workspace, workspace.ledger, service
        self._batch_size = _EVENTS_PER_BATCH
        self._has_called = self.found_another_history = False
        self.sent = self.duplicates = 0

    def drain(self) -> None:
        self._publish_snapshot()
        after, left = 0, outbox.pending(self._ledger)
        while entries := outbox.waiting(self._ledger, after, self._batch_size):
            if sent := self._send_first(entries):
                after, left = sent[-1].serial, left - len(sent)
                if left > 0:
                    self._progress(f"Sending: {left:,} events to go")
        if not self._has_called:
            self._send([])  # with nothing to say, still find out that the service knows us

    def _send(self, events: Sequence[Event]) -> list[Rejection]:
        request = SyncRequest.model_construct(repo_id=self._service.repo_id, events=list(events))
        answer = self._service.call(routes.SYNC, request)
        if answer.accepted + answer.duplicates + len(answer.rejected) != len(events):
            raise Unreachable(f"{self._service.url} did not account for every event")
        self._has_called = True
        self.sent += answer.accepted
        self.duplicates += answer.duplicates
        known = self._ledger.meta["service_history"]
        if not known:
            with self._ledger.writing():
                self._ledger.meta["service_history"] = answer.history
        self.found_another_history |= known not in ("", answer.history)
        return answer.rejected

    def _send_first(self, waiting: list[Entry]) -> list[Entry]:
        """Send a batch, and return its entries: none, if it has to be a smaller one."""
        entries, events, facts = list[Entry](), list[Event](), 0
        failures = {}
        for entry in waiting:
            if facts >= _FACTS_PER_BATCH:
                break
            entries.append(entry)
            if not self._workspace.config.notes.share and is_own_writing(self._ledger, entry):
                continue
            try:
                if event := event_for(self._ledger, entry):
                    events.append(event)
                    facts += len(event.data.facts) if event.type == "facts" else 0
                    facts += len(event.data.parts) if event.type == "note" else 0
            except ValidationError as error:
                failures[entry.event_id] = "invalid_event", explain(error)
        try:
            failures |= {r.event_id or "": (r.code, r.message) for r in self._send(events)}
        except Refused as refusal:
            if refusal.code != "too_large":
                raise
            if len(entries) > 1:
                self._batch_size = len(entries) // 2
                return []
            failures[entries[0].event_id] = refusal.code, str(refusal)
        self._batch_size = min(self._batch_size + self._batch_size // 8 + 1, _EVENTS_PER_BATCH)
        with self._ledger.writing():
            outbox.remove(self._ledger, (e for e in entries if e.event_id not in failures))
            for entry in entries:
                if entry.event_id in failures:
                    outbox.set_aside(self._ledger, entry, *failures[entry.event_id])
        return entries

    def _publish_snapshot(self) -> None:
        """A commit changes the labels and not the tree, so it leaves no entry of its own."""
        ledger, labels = self._ledger, git.labels(self._workspace.root)
        entry = outbox.waiting_snapshot(ledger)
        if not entry and ledger.meta["published_labels"] == ids.digest(*labels):
            return
        event_id = entry.event_id if entry else os.urandom(16).hex()
        for in_full in (False, True):
            change = manifests.difference(ledger, in_full=in_full)
            failure = self._upload(change, labels, event_id)
            if failure is None or failure.code == "too_large":
                break
        with ledger.writing():
            ledger.meta["published_labels"] = ids.digest(*labels)
            if failure is None:
                manifests.remember_published(ledger, change)
                outbox.remove(ledger, filter(None, [entry]))
            elif entry:
                outbox.set_aside(ledger, entry, failure.code, failure.message)

    def _upload(
        self, change: manifests.Difference, labels: git.Labels, event_id: str
    ) -> Rejection | None:
        weight = _CHUNKS_PER_PART
        while True:
            events = manifests.parts(change, labels, self._workspace.author, event_id, weight)
            try:
                return next((rejection for e in events for rejection in self._send([e])), None)
            except ValidationError as error:
                return Rejection(event_id=event_id, code="invalid_event", message=explain(error))
            except Refused as refusal:
                if refusal.code != "too_large":
                    raise
                if weight == 1:
                    return Rejection(event_id=event_id, code=refusal.code, message=str(refusal))
                weight = max(weight // 4, 1)
