"""`finding` and `history` events. Only its writer can reword a finding; anyone can do the rest."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from auwai_ingest.merge.anchors import add_anchors
from auwai_ingest.merge.note_rows import derive_notes, purged_among
from auwai_ingest.merge.provenance import Provenance
from auwai_ingest.merge.state import Merge, Refusals, Sent
from auwai_ingest.tables.notes import FINDING_WORDS, FINDINGS, HISTORY, EntryRow, FindingRow
from auwai_protocol import history, ids, limits
from auwai_protocol.events import FindingEvent, HistoryEvent
from auwai_protocol.freshness import Cited
from auwai_protocol.history import Entry
from auwai_protocol.terms import status_order

_LEAPS = "status_version: it, or the step, is far beyond the finding's"


class Findings:
    """Some findings and their histories, as one transaction changes them."""

    def __init__(self, merge: Merge, stored: list[FindingRow], entries: list[EntryRow]) -> None:
        self._merge, self._stored, self._stored_entries = merge, stored, entries
        self.rows = {row.finding_id: row for row in stored}
        self.entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        for row in entries:
            self.entries[row.finding_id][row.entry_id] = row.entry

    @classmethod
    async def of(cls, merge: Merge, finding_ids: set[str]) -> "Findings":
        db, repo_id = merge.db, merge.repo_id
        stored = await FINDINGS.find(db, "finding_id", finding_ids, repo_id=repo_id)
        return cls(
            merge, stored, await HISTORY.find(db, "finding_id", finding_ids, repo_id=repo_id)
        )

    def refusal_of(self, entry: Entry) -> str | None:
        """An entry may come before its finding, and is then held to that when it comes."""
        row, held = self.rows.get(entry.finding_id), self.entries[entry.finding_id]
        if row and not row.takes(entry):
            return "text: only the principal that recorded a finding can reword it; comment instead"
        if entry.entry_id not in held and len(held) >= limits.ENTRIES_PER_FINDING:
            return f"finding_id: its history has {len(held)} entries, which is the most"
        is_far = entry.step > history.next_step(held.values()) + limits.VERSION_LEAP
        return _LEAPS if is_far or _leaps(row, entry.status_version) else None

    def add(self, entry: Entry) -> None:
        """A resolution may learn later that it came with a fix, and nothing else changes."""
        held = self.entries[entry.finding_id]
        old = held.setdefault(entry.entry_id, entry)
        if entry.with_fix and (old.principal, old.author) == (entry.principal, entry.author):
            held[entry.entry_id] = old._replace(with_fix=True)

    async def save(self, also_changed: Iterable[str] = ()) -> None:
        merge = self._merge
        entries = {
            EntryRow(merge.repo_id, it.finding_id, it.entry_id, json.dumps(it))
            for held in self.entries.values()
            for it in held.values()
        } - set(self._stored_entries)
        await HISTORY.put(merge.db, sorted(entries))
        rows = self.rows = {key: self._settled(row) for key, row in self.rows.items()}
        changed = sorted(set(rows.values()) - set(self._stored), key=lambda row: row.serial_no)
        await FINDINGS.put(merge.db, changed)
        before, after = ({r.serial_no: r.text for r in it} for it in (self._stored, rows.values()))
        await merge.reindex(FINDING_WORDS, before, after)
        await derive_notes(merge, self._stored, rows.values())
        # One that is reopened needs its anchor back.
        known = {row.finding_id for row in self._stored}
        await add_anchors(
            merge, (it.cited for it in changed if it.cited and it.finding_id in known)
        )
        touched = {
            *also_changed,
            *(it.finding_id for it in changed),
            *(it.finding_id for it in entries),
        }
        for row in sorted(rows.values(), key=lambda row: row.serial_no):
            if row.finding_id in touched:
                merge.announce("findings", row.finding_id)

    def _settled(self, row: FindingRow) -> FindingRow:
        if entries := self.entries[row.finding_id].values():
            row = row._replace(**history.settled(row._asdict(), filter(row.takes, entries)))
        cited = row.cited
        return row._replace(anchor_id=cited.anchor_id if cited else None)


def _leaps(row: FindingRow | None, status_version: int) -> bool:
    """A version near the largest would leave no room for a later one."""
    return status_version > (row.status_version if row else 0) + limits.VERSION_LEAP


async def merge_findings(merge: Merge, sent: list[Sent[FindingEvent]]) -> Refusals:
    finding_ids = {each.event.data.finding_id for each in sent}
    held, provenance = (
        await Findings.of(merge, finding_ids),
        await Provenance.of(merge, finding_ids),
    )
    purged = await purged_among(merge, finding_ids - held.rows.keys())
    refusals = {}
    for each in (it for it in sent if it.event.data.finding_id not in purged):
        data = each.event.data
        old = held.rows.get(data.finding_id)
        if _leaps(old, data.status_version):
            refusals[each.event.event_id] = f"data.{_LEAPS}"
        elif old or each.may_create:
            new = FindingRow(**vars(data) | merge.origin(each, data.created_at))
            row = held.rows[data.finding_id] = _merged(old, new, each, provenance)
            if row.status != (old.status if old else "open"):
                _infer_entry(merge, held, row, each)
    await held.save(await provenance.save())
    return refusals


def _merged(
    old: FindingRow | None, new: FindingRow, sent: Sent[FindingEvent], provenance: Provenance
) -> FindingRow:
    if old is None:
        provenance.record(new.finding_id, sent, is_new=True)
        return new
    row, owner = old, (old.principal, old.author)
    if provenance.takes_over(old.finding_id, sent, owner):
        row = new._replace(serial_no=old.serial_no)
        provenance.record(new.finding_id, sent, is_new=False)
    elif sent.owner == owner and not sent.is_copy:
        row = old._replace(text=new.text, severity=new.severity, kind=new.kind)
        if provenance.is_copy(old.finding_id):
            row = new._replace(serial_no=old.serial_no, created_at=old.created_at)
        provenance.record(new.finding_id, sent, is_new=False)
    winner = max(old, new, key=lambda it: status_order(it.status_version, it.status))
    return row._replace(
        kind="summary" if old.kind == "summary" else row.kind,  # release 1.0 sends no kind
        status=winner.status,
        status_version=winner.status_version,
    )


def _infer_entry(merge: Merge, held: Findings, row: FindingRow, sent: Sent[FindingEvent]) -> None:
    """A 1.0 client sends no history. Its principal stands for the author, which it hides."""
    entries, by = held.entries[row.finding_id].values(), sent.restored_by or sent.principal
    if not any(
        (it.status, it.status_version) == (row.status, row.status_version) for it in entries
    ):
        entry = Entry(
            entry_id=ids.digest(row.finding_id, row.status, row.status_version),
            finding_id=row.finding_id,
            step=history.next_step(entries),
            action=history.ACTION_FOR[row.status],
            author=by,
            principal=by,
            at=merge.now,
            status_version=row.status_version,
            inferred=True,
        )
        if held.refusal_of(entry) is None:
            held.add(entry)


async def merge_history(merge: Merge, sent: list[Sent[HistoryEvent]]) -> Refusals:
    finding_ids = {each.event.data.finding_id for each in sent}
    held = await Findings.of(merge, finding_ids)
    purged = await purged_among(merge, finding_ids - held.rows.keys())
    provenance = await Provenance.of(
        merge, [*finding_ids, *(it.event.data.entry_id for it in sent)]
    )
    refusals = {}
    for each in (it for it in sent if it.may_create and it.event.data.finding_id not in purged):
        entry = _entry(merge, each)
        is_known = entry.entry_id in held.entries[entry.finding_id]
        is_risky = each.is_copy and entry.rewords and entry.finding_id in held.rows
        if is_risky and not provenance.may_overrule(entry.finding_id, each):
            continue
        if refusal := held.refusal_of(entry):
            refusals[each.event.event_id] = f"data.{refusal}"
        elif each.is_copy and is_known:
            held.add(entry)
        else:
            if provenance.is_copy(entry.entry_id):
                held.entries[entry.finding_id].pop(entry.entry_id, None)
            provenance.record(entry.entry_id, each, is_new=False)
            held.add(entry)
    await provenance.save()
    await held.save()
    return refusals


def _entry(merge: Merge, sent: Sent[HistoryEvent]) -> Entry:
    data = sent.event.data
    anchor = data.anchor and Cited.of(vars(data.anchor))
    fields: dict[str, Any] = vars(data) | {"anchor": anchor, "at": merge.no_later_than_now(data.at)}
    return Entry(**fields, author=sent.event.author, principal=sent.principal)
