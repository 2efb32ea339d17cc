"""`POST /v1/sync`: counts each event once, and hands the new ones to the merger of their type."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import Any, NamedTuple, assert_never

from auwai_adapters.database import Connection, Database
from auwai_ingest import checkpoints
from auwai_ingest.merge.anchors import merge_placements
from auwai_ingest.merge.claims import merge_claims
from auwai_ingest.merge.disputes import merge_disputes
from auwai_ingest.merge.extracted import known_digests, merge_extracted
from auwai_ingest.merge.facts import merge_facts
from auwai_ingest.merge.findings import merge_findings, merge_history
from auwai_ingest.merge.notes import merge_notes
from auwai_ingest.merge.plans import merge_plans
from auwai_ingest.merge.purges import merge_purges
from auwai_ingest.merge.reads import merge_reads
from auwai_ingest.merge.recuts import carry_marks
from auwai_ingest.merge.snapshots import merge_snapshot
from auwai_ingest.merge.state import Merge, Refusals, Sent, Standing, merging
from auwai_ingest.tables.repos import SEEN_EVENTS, SeenEventRow
from auwai_protocol import ids
from auwai_protocol.events import Event, Rejection, SyncAnswer, SyncRequest
from auwai_protocol.routes import Caller
from auwai_protocol.terms import EventType

_SLICE_WEIGHT = 100  # a long request takes many turns at the database, so that others pass
_CHARS_PER_WEIGHT = 100  # of a text, each of whose words gets a row
_EXTRACTED_SHARE = 0.06  # of the weight of an agent's facts, since they share their rows
_COPIED = ("facts", "finding", "history", "note", "dispute")  # what a member keeps of another's
# A note goes before its fact, which would get a row and an anchor of its own, and a history before
# its finding, whose status would get an inferred entry. A purge goes last.
_ORDER: dict[EventType, int] = {"facts": 1, "history": 1, "finding": 2, "purge": 3}


class _Slice(NamedTuple):
    repo_id: str
    principal: str
    events: list[Event]
    checkpoint: str | None
    restoring: str | None


@dataclass
class _Tally:
    """A `SyncAnswer` in the making. A model's fields are slow to set."""

    accepted: int = 0
    duplicates: int = 0
    rejected: list[Rejection] = field(default_factory=list)
    reset: bool = False
    history: str = ""
    checkpoint: str = ""
    labels_version: int = 0
    anchors_version: int = 0


async def sync(database: Database, caller: Caller, request: SyncRequest) -> SyncAnswer:
    total = _Tally()
    events = []
    for event in request.events:
        if event.type == "invalid":
            total.rejected.append(_invalid(event.event_id, event.message))
        else:
            events.append(event)
    checkpoint, known = request.checkpoint, list[str]()
    if request.offered:  # first, so that the answer's checkpoint covers what is known
        known = await database.read(partial(known_digests, request.repo_id, request.offered))
    for piece, weight in _sliced(events):
        item = _Slice(request.repo_id, caller.principal, piece, checkpoint, request.restoring)
        answer = await database.write(_merge_slices, item, weight)
        answer.accepted += total.accepted
        answer.duplicates += total.duplicates
        answer.rejected[:0] = total.rejected
        answer.reset |= total.reset
        total = answer
        if checkpoint is not None and not total.reset:  # a loss may come between two slices
            checkpoint = answer.checkpoint
    return SyncAnswer(**vars(total), principal=caller.principal, known=known)


def _invalid(event_id: str | None, message: str) -> Rejection:
    return Rejection(event_id=event_id, code="invalid_event", message=message)


def _sliced(events: list[Event]) -> Iterator[tuple[list[Event], int]]:
    piece, weight = [], 0.0
    for event in events:
        piece.append(event)
        weight += _weight(event)
        if weight >= _SLICE_WEIGHT:
            yield piece, ceil(weight)
            piece, weight = [], 0
    if piece or not events:
        yield piece, ceil(weight)


def _weight(event: Event) -> float:
    if event.type == "facts":
        facts = event.data.facts
        if event.data.source == "extractor":
            chars = sum(len(fact.text) for fact in facts)
            return (1 + len(facts) + chars // _CHARS_PER_WEIGHT) * _EXTRACTED_SHARE
        return 1 + sum(1 + len(fact.text) // _CHARS_PER_WEIGHT for fact in facts)
    if event.type == "finding":
        return 1 + len(event.data.text) // _CHARS_PER_WEIGHT
    if event.type == "note":
        chars = sum(len(part.text) for part in event.data.parts)
        return 1 + chars // _CHARS_PER_WEIGHT + len(event.data.citations)
    if event.type == "snapshot":
        return 1 + sum(1 + len(file.former_chunks) for file in event.data.files)
    return 1 + len(event.data.placements) if event.type == "placements" else 1


async def _merge_slices(db: Connection, pieces: Sequence[_Slice]) -> list[_Tally]:
    answers = [_Tally() for _ in pieces]
    by_repo = defaultdict(list)
    for piece, answer in zip(pieces, answers, strict=True):
        by_repo[piece.repo_id].append((piece, answer))
    for repo_id in sorted(by_repo):  # one order of locking for all replicas
        async with merging(db, repo_id) as merge:
            await _merge_repo(merge, by_repo[repo_id])
        repo, checkpoint = merge.repo, checkpoints.checkpoint_of(merge.repo, merge.now)
        for _, answer in by_repo[repo_id]:
            answer.history, answer.labels_version = repo.told_history, repo.labels_version
            answer.checkpoint, answer.anchors_version = checkpoint, repo.anchors_version
    return answers


async def _merge_repo(merge: Merge, pieces: list[tuple[_Slice, _Tally]]) -> None:
    event_ids = (event.event_id for piece, _ in pieces for event in piece.events)
    earlier = await SEEN_EVENTS.find(merge.db, "event_id", event_ids, repo_id=merge.repo_id)
    seen = {row.event_id for row in earlier}
    taken: dict[str, _Tally] = {}
    by_type: dict[EventType, list[Sent[Event]]] = defaultdict(list)
    for piece, answer in pieces:
        answer.reset = await checkpoints.is_lost(merge.db, merge.repo, piece.checkpoint)
        standing, loss = await _standing_of(merge, piece, is_reset=answer.reset)
        for event in piece.events:
            if event.event_id in seen:
                answer.duplicates += 1
                continue
            if event.principal and event.type in _COPIED:
                copy = Sent(event, event.principal, Standing.COPY, piece.principal, loss)
                by_type[event.type].append(copy)
            elif event.type != "snapshot":
                by_type[event.type].append(Sent(event, piece.principal, standing, None, loss))
            elif rejection := await merge_snapshot(merge, Sent(event, piece.principal)):
                answer.rejected.append(rejection)
                continue
            seen.add(event.event_id)
            taken[event.event_id] = answer
    for event_type, sent in sorted(by_type.items(), key=lambda it: _ORDER.get(it[0], 0)):
        for event_id, message in (await _merge_all(merge, event_type, sent)).items():
            taken.pop(event_id).rejected.append(_invalid(event_id, message))
    await carry_marks(merge)
    if taken:
        merge.next_serial()  # so that the next checkpoint covers them, whatever they changed
    for answer in taken.values():
        answer.accepted += 1
    await SEEN_EVENTS.add(merge.db, [SeenEventRow(merge.repo_id, it, merge.now) for it in taken])


async def _standing_of(
    merge: Merge, piece: _Slice, *, is_reset: bool
) -> tuple[Standing, checkpoints.Loss | None]:
    if lost := piece.restoring or (piece.checkpoint if is_reset else None):
        loss = await checkpoints.loss_shown_by(merge.db, merge.repo, lost, merge.now)
        if loss == "proven":
            merge.repo = merge.repo._replace(last_loss=ids.digest(lost)[:8])
        return Standing.RESTORED if loss else Standing.FIRST_HAND, loss
    is_untold = piece.checkpoint is None and checkpoints.is_young(merge.repo, merge.now)
    return Standing.UNTOLD if is_untold else Standing.FIRST_HAND, None


async def _merge_all(merge: Merge, event_type: EventType, sent: list[Sent[Any]]) -> Refusals:
    match event_type:
        case "snapshot":
            raise AssertionError("snapshots are merged one by one, since each may be rejected")
        case "facts":
            for source, merger in (("extractor", merge_extracted), ("agent", merge_facts)):
                if some := [each for each in sent if each.event.data.source == source]:
                    await merger(merge, some)
        case "read":
            await merge_reads(merge, sent)
        case "finding":
            return await merge_findings(merge, sent)
        case "history":
            return await merge_history(merge, sent)
        case "placements":
            await merge_placements(merge, sent)
        case "purge":
            await merge_purges(merge, sent)
        case "claim":
            await merge_claims(merge, sent)
        case "plan":
            await merge_plans(merge, sent)
        case "note":
            return await merge_notes(merge, sent)
        case "dispute":
            return await merge_disputes(merge, sent)
        case _:
            assert_never(event_type)
    return {}
