"""Takes one change of the feed into the ledger. What it brings is untrusted text."""

from collections.abc import Iterable
from typing import Any, assert_never

from auwai.ledger import (
    Ledger,
    anchors,
    disputes,
    facts,
    findings,
    history,
    locations,
    now,
    purges,
    team,
)
from auwai.ledger.disputes import Dispute
from auwai.ledger.facts import StoredFact
from auwai.ledger.findings import StoredFinding
from auwai.ledger.notes import Part, Quote, StoredNote
from auwai.notes.pulled import receive
from auwai.printable import stripped
from auwai_protocol import coverage, limits
from auwai_protocol.changes import (
    AnchorChange,
    Change,
    CoverageChange,
    FactsChange,
    FindingChange,
    NoteChange,
    SharedEntry,
    SharedNote,
)
from auwai_protocol.fields import Model
from auwai_protocol.freshness import Cited, Placement
from auwai_protocol.history import Entry
from auwai_protocol.payloads import QuoteData
from auwai_protocol.terms import status_order


def apply(ledger: Ledger, change: Change) -> None:
    match change.kind:
        case "facts":
            _apply_facts(ledger, change)
        case "findings":
            _apply_finding(ledger, change)
        case "coverage":
            _apply_coverage(ledger, change)
        case "notes":
            _apply_note(ledger, change)
        case "anchors":
            _apply_anchor(ledger, change)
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
    locations.follow_facts(ledger, change.chunk_id)


def _apply_note(ledger: Ledger, change: NoteChange) -> None:
    if change.purged:
        purges.purge(ledger, change.note_id)
        return
    team.set_restorer(ledger, change.note_id, change.restored_by and stripped(change.restored_by))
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
    fields.update(parts=parts, citations=citations, created_at=note.created_at or now())
    return StoredNote(**fields, session=None)


def _quote(quote: QuoteData | None) -> Quote | None:
    return Quote(quote.citation, quote.ranges, list(map(stripped, quote.words))) if quote else None


def _apply_finding(ledger: Ledger, change: FindingChange) -> None:
    if change.finding is None:
        purges.purge(ledger, change.finding_id)
        return
    new = StoredFinding(**_cleaned(change.finding, StoredFinding._fields))
    old = findings.get(ledger, new.finding_id)
    created_at = new.created_at or (old.created_at if old else now())  # release 1.0 gives none
    new = new._replace(created_at=created_at)
    if old:
        winner = max(old, new, key=lambda it: status_order(it.status_version, it.status))
        if winner.status_version > new.status_version + limits.VERSION_LEAP:
            winner = new  # the service would never take that version
        new = (new if old.principal else old)._replace(
            status=winner.status, status_version=winner.status_version
        )
    history.add_pulled(ledger, (_entry(each, new.finding_id) for each in change.history))
    team.set_restorer(ledger, new.finding_id, change.restored_by and stripped(change.restored_by))
    findings.store(ledger, new)


def _entry(shared: SharedEntry, finding_id: str) -> Entry:
    fields = _cleaned(shared, Entry._fields)
    anchor = shared.anchor and Cited(**_cleaned(shared.anchor, Cited._fields))
    fields.update(finding_id=finding_id, anchor=anchor, at=shared.at or now())
    return Entry(**fields)


def _apply_anchor(ledger: Ledger, change: AnchorChange) -> None:
    if change.anchor is None:
        anchors.drop(ledger, change.anchor_id)
        return
    rulings = [Placement(**_cleaned(each, Placement._fields)) for each in change.rulings]
    anchors.save(ledger, change.anchor_id, Cited(**_cleaned(change.anchor, Cited._fields)), rulings)


def _apply_coverage(ledger: Ledger, change: CoverageChange) -> None:
    flags = (
        coverage.READ * change.read
        | coverage.COMPLETE * change.complete
        | coverage.FACT * change.has_fact
    )
    credit = coverage.Credit(change.chunk_id, change.content_id, flags)
    team.save_credit(ledger, credit, [*map(stripped, change.readers)])
