"""The entries of findings' histories, own and pulled."""

import json
from collections.abc import Iterable

from auwai.ledger import outbox
from auwai.ledger.connection import Ledger
from auwai_protocol.history import Entry, in_order


def _select(ledger: Ledger, where: str, *values: object) -> list[Entry]:
    stored = ledger.column(f"SELECT body FROM finding_history WHERE {where}", *values)
    return list(map(Entry.decoded, stored))


def get(ledger: Ledger, entry_id: str) -> Entry | None:
    return next(iter(_select(ledger, "entry_id = ?", entry_id)), None)


def of_finding(ledger: Ledger, finding_id: str) -> list[Entry]:
    return in_order(_select(ledger, "finding_id = ?", finding_id))


def save(ledger: Ledger, entry: Entry) -> None:
    row = entry.entry_id, entry.finding_id, entry.principal, entry.at, json.dumps(entry)
    ledger.run("REPLACE INTO finding_history VALUES (?, ?, ?, ?, ?)", *row)
    if entry.principal is None:
        outbox.post(ledger, "history", entry.entry_id)


def add_pulled(ledger: Ledger, pulled: Iterable[Entry]) -> None:
    """This ledger's own come back too, and stay as they were written."""
    for entry in pulled:
        held = get(ledger, entry.entry_id)
        if held is None or (held.principal and held != entry):
            save(ledger, entry._replace(with_fix=entry.with_fix or bool(held and held.with_fix)))
