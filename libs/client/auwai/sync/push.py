"""Drains the outbox. An entry leaves it only once the service has answered for it."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from auwai.errors import Refused, Unreachable
from auwai.facts.sharing import post_due_facts
from auwai.findings.changing import notice_late_fixes
from auwai.ledger import anchors, outbox, team
from auwai.ledger.outbox import Entry
from auwai.sync import standing
from auwai.sync.batches import MOST_EVENTS, Batch, Batches, held_from_first_release
from auwai.sync.placing import survey
from auwai.sync.publishing import publish_snapshot
from auwai.sync.pull import follow
from auwai.sync.service import Progress, Service, Work, silent
from auwai.verify.claims import judge_again
from auwai.workspace import Workspace
from auwai_protocol import limits, routes
from auwai_protocol.events import Event, PlacementsEvent, Rejection, SyncAnswer, SyncRequest
from auwai_protocol.freshness import Placement
from auwai_protocol.payloads import PlacementData, PlacementsData

_MOST_STARTS = 5


class Pushed(NamedTuple):
    """How many events the service took, and how many it had already."""

    sent: int
    duplicates: int


class _StartOver(Exception):
    """The outbox has been filled again."""


def push(
    workspace: Workspace,
    service: Service,
    progress: Progress = silent,
    *,
    and_place: bool = True,
    is_follow_up: bool = False,
) -> Pushed:
    """A follow-up comes straight after a push and a pull, and sends only what that has led to."""
    ledger = workspace.ledger
    if not is_follow_up:
        judge_again(ledger)
        notice_late_fixes(ledger)
        post_due_facts(workspace)
    with service.taking_turn(ledger):
        pusher = _Pusher(workspace, service, progress)
        must_drain = not (is_follow_up and ledger.meta["published_labels"])
        for _ in range(_MOST_STARTS):
            try:
                if must_drain:
                    pusher.drain()
                if and_place:
                    pusher.place(has_pulled=not must_drain)
                return Pushed(pusher.sent, pusher.duplicates)
            except _StartOver:
                must_drain = True
    raise Unreachable(
        f"{service.url} keeps losing what it is sent; are its replicas on one database?"
    )


class _Pusher:
    def __init__(self, workspace: Workspace, service: Service, progress: Progress) -> None:
        self._progress = progress
        self._workspace, self._ledger, self._service = workspace, workspace.ledger, service
        self._batch_size = MOST_EVENTS
        self._batches = Batches(workspace)
        self._offered: Batch | None = None
        self._known: set[str] = set()  # those of its digests that the service has
        self._has_called = False
        self._anchors_version = ""  # as the last answer had it
        self.sent = self.duplicates = 0

    def drain(self) -> None:
        ledger = self._ledger
        publish_snapshot(self._workspace, self._send)
        left, self._offered = outbox.pending(ledger), None  # the service may have lost it since
        while entries := outbox.waiting(ledger, self._batch_size):
            if (left := left - len(self._send_first(entries))) > 0:
                self._progress(f"Sending: {left:,} events to go")
        if not self._has_called:
            self._send([])  # with nothing to say, still find out that the service knows us
        if ledger.meta["service_restoring"]:
            with ledger.writing():
                ledger.meta["service_restoring"] = ""

    def place(self, *, has_pulled: bool) -> None:
        """Look for the lines of every member's notes, and say where they are in this snapshot."""
        ledger = self._ledger
        if standing.is_first_release(ledger) or not (has_pulled or self._pull_anchors()):
            return
        news, stamps = survey(ledger)
        size, left = limits.PLACEMENTS_PER_EVENT, news
        while left:
            try:
                self._send_placements(left[:size])
                left = left[size:]
            except Refused as refusal:
                if refusal.code != "too_large" or size == 1:
                    raise
                size = max(size // 4, 1)
        if stamps:
            with ledger.writing():
                for key, value in stamps.items():
                    ledger.meta[key] = value
        if news:
            self._pull_anchors()  # for the rulings, where another ledger has said otherwise

    def _pull_anchors(self) -> bool:
        """False if the token may not."""
        ledger, version = self._ledger, self._anchors_version
        if version == (ledger.meta["service_anchors_version"] or "0"):
            return True
        try:
            follow(ledger, self._service, ["anchors"], self._progress)
        except Refused as refusal:
            if refusal.code != "forbidden":
                raise
            return False
        if not ledger.meta["published_labels"]:
            raise _StartOver
        with ledger.writing():
            ledger.meta["service_anchors_version"] = version
        return True

    def _send_placements(self, news: list[Placement]) -> None:
        data = [PlacementData.model_construct(**each._asdict()) for each in news]
        event = PlacementsEvent(
            event_id=os.urandom(16).hex(),
            snapshot=self._workspace.snapshot,
            author=self._workspace.author,
            data=PlacementsData(placements=data),
        )
        if not self._call([event]).rejected:
            with self._ledger.writing():
                anchors.record_told(self._ledger, news)

    def _send(self, events: Sequence[Event]) -> list[Rejection]:
        return self._counted(self._call(events))

    def _counted(self, answer: SyncAnswer) -> list[Rejection]:
        self.sent += answer.accepted
        self.duplicates += answer.duplicates
        return answer.rejected

    def _call(
        self, events: Sequence[Event], offered: Sequence[str] = (), meanwhile: Work | None = None
    ) -> SyncAnswer:
        ledger = self._ledger
        request = SyncRequest.model_construct(
            repo_id=self._service.repo_id,
            events=list(events),
            checkpoint=standing.checkpoint(ledger),
            restoring=ledger.meta["service_restoring"] or None,
            offered=list(offered),
        )
        answer = self._service.call(routes.SYNC, request, meanwhile)
        if answer.accepted + answer.duplicates + len(answer.rejected) != len(events):
            raise Unreachable(f"{self._service.url} did not account for every event")
        self._has_called, self._anchors_version = True, str(answer.anchors_version)
        if not standing.goes_on(ledger, answer) or team.must_publish_again(
            ledger, answer.labels_version
        ):
            raise _StartOver
        return answer

    def _send_first(self, waiting: list[Entry]) -> list[Entry]:
        """Send a batch, and return its entries: none, if it has to be a smaller one."""
        batch = self._batches.first(waiting)
        entries, failures = batch.entries, batch.failures
        try:
            rejections = self._send_lacked(batch, waiting)
        except Refused as refusal:
            if refusal.code != "too_large":
                raise
            if len(entries) > 1:
                self._batch_size = len(entries) // 2
                return []
            rejections = [
                Rejection(event_id=entries[0].event_id, code=refusal.code, message=str(refusal))
            ]
        failures |= {each.event_id or "": (each.code, each.message) for each in rejections}
        if standing.is_first_release(self._ledger):  # as this very answer may have shown
            failures |= held_from_first_release(batch.events)
        self._batch_size = min(self._batch_size + self._batch_size // 8 + 1, MOST_EVENTS)
        with self._ledger.writing():
            outbox.remove(self._ledger, (e for e in entries if e.event_id not in failures))
            for entry in entries:
                if entry.event_id in failures:
                    outbox.set_aside(self._ledger, entry, *failures[entry.event_id])
        return entries

    def _send_lacked(self, batch: Batch, waiting: list[Entry]) -> list[Rejection]:
        """Each request offers the next batch's extracted facts, and a third is built meanwhile."""
        if not batch.digests:
            return self._send(batch.events)
        if batch is not self._offered:
            self._offer(batch, [])
        lacked = [it for it in batch.events if batch.digests.get(it.event_id) not in self._known]
        building = partial(self._batches.build_ahead, waiting[len(batch.entries) :])
        answer = self._offer(self._batches.upcoming, lacked, building)
        self.duplicates += len(batch.events) - len(lacked)
        return self._counted(answer)

    def _offer(
        self, batch: Batch | None, events: list[Event], meanwhile: Work | None = None
    ) -> SyncAnswer:
        answer = self._call(events, [*batch.digests.values()] if batch else [], meanwhile)
        self._offered, self._known = batch, set(answer.known)
        return answer
