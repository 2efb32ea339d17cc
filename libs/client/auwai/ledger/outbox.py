"""What the service has yet to hear of.

An entry names its subject and holds no copy of it, so ten changes to one finding make one event.
Each change gives the entry a new event id, while a resend keeps its id and counts once.
"""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from auwai.ledger.connection import Ledger

EventType = Literal["snapshot", "facts", "read", "finding", "claim", "plan"]

_NEW = "INTO outbox (event_id, type, subject) SELECT lower(hex(randomblob(16))),"

# How to list the subjects of each type, to share a whole ledger.
_SUBJECTS: dict[EventType, str] = {
    "facts": "json_array(chunk_id, owner) FROM known_facts WHERE principal IS NULL"
    " GROUP BY chunk_id, owner",
    "read": "json_array(session, chunk_id, author) FROM reads",
    "finding": "json_array(finding_id) FROM findings WHERE principal IS NULL",
    "claim": "json_array(claim_id) FROM claims",
    "plan": "json_array(plan_id) FROM plans",
}


class Entry(NamedTuple):
    serial: int
    event_id: str
    type: EventType
    subject: str

    @property
    def key(self) -> list[str]:
        return list(json.loads(self.subject))


class SetAside(NamedTuple):
    event_id: str
    type: EventType
    code: str
    message: str


def post(ledger: Ledger, event_type: EventType, *key: str) -> None:
    """Call this in the transaction that changes the subject."""
    subject = f"json_array({', '.join('?' * len(key))})"
    ledger.run(f"INSERT OR REPLACE {_NEW} ?, {subject}", event_type, *key)


def post_each(ledger: Ledger, event_type: EventType, subjects: str) -> None:
    """`subjects` is a query for their keys, from after its SELECT."""
    ledger.run(f"INSERT OR REPLACE {_NEW} ?, {subjects}", event_type)


def post_everything(ledger: Ledger) -> None:
    """Entries that are waiting keep their ids, and those set aside get another try."""
    post(ledger, "snapshot")
    ledger.run("UPDATE outbox SET code = NULL, message = NULL")
    for event_type, subjects in _SUBJECTS.items():
        ledger.run(f"INSERT OR IGNORE {_NEW} ?, {subjects}", event_type)


def waiting(ledger: Ledger, after: int, limit: int) -> list[Entry]:
    """Oldest first. The snapshot is not among them, since it may take many events."""
    where = "code IS NULL AND type != 'snapshot' AND serial > ?"
    return ledger.select(Entry, f"FROM outbox WHERE {where} ORDER BY serial LIMIT ?", after, limit)


def waiting_snapshot(ledger: Ledger) -> Entry | None:
    entries = ledger.select(Entry, "FROM outbox WHERE type = 'snapshot' AND code IS NULL")
    return entries[0] if entries else None


def pending(ledger: Ledger) -> int:
    return int(ledger.column("SELECT COUNT(*) FROM outbox WHERE code IS NULL")[0])


def rejected(ledger: Ledger) -> list[SetAside]:
    return ledger.select(SetAside, "FROM outbox WHERE code IS NOT NULL ORDER BY serial")


def holds(ledger: Ledger, event_type: EventType, key: str) -> bool:
    sql = "SELECT 1 FROM outbox WHERE type = ? AND subject = json_array(?)"
    return bool(ledger.column(sql, event_type, key))


def remove(ledger: Ledger, entries: Iterable[Entry]) -> None:
    """An entry that was renewed while it was being sent has a new serial, and stays."""
    ledger.run_many("DELETE FROM outbox WHERE serial = ?", ([entry.serial] for entry in entries))


def set_aside(ledger: Ledger, entry: Entry, code: str, message: str) -> None:
    sql = "UPDATE outbox SET code = ?, message = ? WHERE serial = ?"
    ledger.run(sql, code, message, entry.serial)
