"""Compares the findings and notes of a ledger with those of the service. It changes neither."""

from collections.abc import Iterator
from typing import NamedTuple

from auwai.ledger import Ledger, findings, notes, outbox
from auwai.sync import standing
from auwai.sync.pull import FEED, FeedPage
from auwai.sync.service import Service
from auwai_protocol import limits
from auwai_protocol.changes import ChangesQuery
from auwai_protocol.terms import ChangeKind

_States = dict[tuple[ChangeKind, str], tuple[object, ...]]


class Comparison(NamedTuple):
    """How the findings and notes compare, but for those that have changes to send."""

    same: int
    only_there: int
    only_here: int
    different: int
    has_lost: bool  # the service no longer has all that it once told this ledger of


def compare(ledger: Ledger, service: Service, *, shares_own: bool) -> Comparison:
    pages = list(_pages(ledger, service, "findings"))
    has_notes = bool(pages[0].checkpoint)  # release 1.0 has none
    pages += _pages(ledger, service, "notes") if has_notes else []
    there: _States = {}
    for change in (each for page in pages for each in page.changes if each):
        if change.kind == "findings" and (it := change.finding):
            there["findings", it.finding_id] = it.status, it.status_version, it.severity
        elif change.kind == "notes" and change.note:
            there["notes", change.note_id] = change.note.version, change.note.retracted

    here: _States = {}
    unsent = outbox.first_keys(ledger)
    for own in findings.matching(ledger):
        if shares_own or own.principal:
            here["findings", own.finding_id] = own.status, own.status_version, own.severity
    for note_id, principal, version, retracted in notes.versions(ledger) if has_notes else ():
        if shares_own or principal:
            here["notes", note_id] = version, bool(retracted)
    keys = [key for key in here.keys() | there.keys() if key[1] not in unsent]
    both = [key for key in keys if key in here and key in there]
    same = sum(here[key] == there[key] for key in both)
    lacking = (sum(key not in side for key in keys) for side in (here, there))
    return Comparison(same, next(lacking), next(lacking), len(both) - same, pages[0].reset)


def _pages(ledger: Ledger, service: Service, kind: ChangeKind) -> Iterator[FeedPage]:
    checkpoint = standing.checkpoint(ledger) or None
    query = ChangesQuery(repo_id=service.repo_id, kind=kind, limit=limits.PAGE_ROWS // 4)
    yield (page := service.call(FEED, query.model_copy(update={"checkpoint": checkpoint})))
    while page.has_more:
        query.cursor = page.next_cursor
        yield (page := service.call(FEED, query))
