"""Follows the service's change feed into the ledger. What it brings is untrusted text."""

from collections.abc import Iterable
from typing import Any, assert_never

from auwai.checkout.locks import locked
from auwai.ledger import Ledger, disputes, facts, findings, now, team
from auwai.ledger.disputes import Dispute
from auwai.ledger.facts import StoredFact
from auwai.ledger.findings import StoredFinding
from auwai.ledger.notes import Cited, Part, Quote, StoredNote
from auwai.notes.pulled import receive
from auwai.printable import stripped
from auwai.sync.push import Progress, silent
from auwai.sync.service import Service
from auwai_protocol import coverage, routes
from auwai_protocol.changes import (
    Change,
    ChangesQuery,
    CoverageChange,
    FactsChange,
    FindingChange,
    NoteChange,
    SharedNote,
)
from auwai_protocol.events import QuoteData
from auwai_protocol.fields import Model
from auwai_protocol.terms import ChangeKind, status_order

_CHANGES_PER_PAGE = 250  # the service answers nobody else while it builds a page


def pull(
    ledger: Ledger, service: Service, kinds: Iterable[ChangeKind], progress: Progress = silent
) -> int:
    """Returns how many changes arrived. Each kind has its own place in the feed."""
    kinds = list(kinds)
    with locked(ledger.path.with_name("sync.lock")):
        pulled = 0
        pending = kinds[::-1]
        while pending:
            place = f"service_cursor_{pending[-1]}"
            query = ChangesQuery(
                repo_id=service.repo_id,
                kind=pending[-1],
                cursor=ledger.meta[place] or None,
                limit=_CHANGES_PER_PAGE,
            )
            page = service.call(routes.CHANGES, query)
            if page.reset and query.cursor:
                team.start_over(ledger)
                pending = kinds[::-1]
                continue
            with ledger.writing():
                for change in page.changes:
                    _apply(ledger, change)
                ledger.meta[place] = page.next_cursor
            pulled += len(page.changes)
            if page.has_more:
                progress(f"Pulling: {pulled:,} changes so far")
            else:
                pending.pop()
    return pulled


def _apply(ledger: Ledger, change: Change) -> None:
    match change.kind:
        case "facts":
            _apply_facts(ledger, change)
        case "findings":
            _apply_finding(ledger, change)
        case "coverage":
            _apply_coverage(ledger, change)
        case "notes":
            _apply_note(ledger, change)
        case _:
            assert_never(change)


def _cleaned(shared: Model, names: Iterable[str]) -> dict[str, Any]:
    fields = {name: value for name, value in shared if name in names}
    return {name: stripped(v) if isinstance(v, str) else v for name, v in fields.items()}


def _apply_facts(ledger: Ledger, change: FactsChange) -> None:
    pulled = (
        StoredFact(
            change.chunk_id,
            owner=facts.owner_of(it.source, it.author, it.principal),
            **_cleaned(it, StoredFact._fields),
        )
        for it in change.facts
    )
    facts.replace_pulled(ledger, change.chunk_id, pulled)


def _apply_note(ledger: Ledger, change: NoteChange) -> None:
    objections = (Dispute(**_cleaned(each, Dispute._fields)) for each in change.disputes)
    disputes.replace_pulled(ledger, change.note_id, objections)
    receive(ledger, change.note_id, _stored(change.note) if change.note else None)


def _stored(note: SharedNote) -> StoredNote:
    parts = [
        Part(stripped(it.text), it.status, tuple(it.citations), None, tuple(map(_quote, it.quotes)))
        for it in note.parts
    ]
    citations = [Cited(**_cleaned(cited, Cited._fields)) for cited in note.citations]
    fields = _cleaned(note, StoredNote._fields)
    fields.update(parts=parts, citations=citations)
    return StoredNote(**fields, session=None)


def _quote(quote: QuoteData | None) -> Quote | None:
    return Quote(quote.citation, quote.ranges, list(map(stripped, quote.words))) if quote else None


def _apply_finding(ledger: Ledger, change: FindingChange) -> None:
    if change.finding is None:
        findings.forget_pulled(ledger, change.finding_id)
        return
    new = StoredFinding(**_cleaned(change.finding, StoredFinding._fields), created_at=now())
    if old := findings.get(ledger, new.finding_id):
        winner = max(old, new, key=lambda it: status_order(it.status_version, it.status))
        new = (new if old.principal else old)._replace(
            status=winner.status, status_version=winner.status_version, created_at=old.created_at
        )
    findings.store(ledger, new)


def _apply_coverage(ledger: Ledger, change: CoverageChange) -> None:
    flags = (
        coverage.READ * change.read
        | coverage.COMPLETE * change.complete
        | coverage.FACT * change.has_fact
    )
    credit = coverage.Credit(change.chunk_id, change.content_id, flags)
    team.save_credit(ledger, credit, map(stripped, change.readers))
