"""What the service has yet to hear of.

An entry names its subject and holds no copy of it, so ten changes to one finding make one event.
Each change gives the entry a new event id, while a resend keeps its id and counts once.
"""

import json
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never, get_args

from auwai.ledger.connection import Ledger
from auwai.ledger.deliveries import IS_AWAITED
from auwai_protocol.terms import EventType

HELD = "held"  # the code of an entry that waits for the service to be upgraded
_INTO = "INTO outbox (event_id, type, subject)"
# An event's id starts with the time, so that the service's index of them grows at one end.
_NEW = f"{_INTO} SELECT printf('%08x', strftime('%s')) || lower(hex(randomblob(12))),"
_EXTRACTED = """(subject GLOB '*,""]' AND +type = 'facts')"""  # they have no owner


class Entry(NamedTuple):
    """An event that waits to be sent, by its type and the key of its subject."""

    serial: int
    event_id: str
    type: EventType
    subject: str

    @property
    def key(self) -> list[str]:
        return list(json.loads(self.subject))


class SetAside(NamedTuple):
    """An event that the service has rejected, and why."""

    event_id: str
    type: EventType
    code: str
    message: str


def post(ledger: Ledger, event_type: EventType, *key: str) -> None:
    """Call this in the transaction that changes the subject."""
    subject = f"json_array({', '.join('?' * len(key))})"
    ledger.run(f"INSERT OR REPLACE {_NEW} ?, {subject}", event_type, *key)


def post_each(ledger: Ledger, event_type: EventType, subjects: str, *values: object) -> None:
    """`subjects` is a query for their keys, from after its SELECT.

    The ids count up, so that they lie together in the service's index of those it has seen.
    """
    numbered = "printf('%s%08x', ?, row_number() OVER ())"
    sql = f"INSERT OR REPLACE {_INTO} SELECT {numbered}, ?, {subjects}"
    ledger.run(sql, os.urandom(12).hex(), event_type, *values)


def post_everything(ledger: Ledger, *, with_copies: bool = False) -> None:
    """Entries that are waiting keep their ids, and those set aside get another try.

    Copies are of what was pulled, for a service that has lost it.
    """
    post(ledger, "snapshot")
    ledger.run("UPDATE outbox SET code = NULL, message = NULL")
    whose = "1" if with_copies else "principal IS NULL"
    # A history says who gave its finding a status, so the service need not guess if it is first.
    for event_type in sorted(get_args(EventType), key=lambda it: it != "history"):
        if with_copies or event_type != "purge":
            for subjects in _all_subjects(event_type, whose):
                ledger.run(f"INSERT OR IGNORE {_NEW} ?, {subjects}", event_type)


def _all_subjects(event_type: EventType, whose: str) -> Iterator[str]:
    """Queries for the keys of all that this ledger has to share, from after their SELECT."""
    match event_type:
        case "snapshot" | "placements":
            pass
        case "facts":
            yield "json_array(chunk_id, '') FROM chunks WHERE built_by IS NOT NULL"
            yield f"json_array(chunk_id, owner) FROM facts WHERE source = 'agent' AND {whose}"
        case "read":
            yield "json_array(session, chunk_id, author) FROM reads"
        case "finding":
            yield f"json_array(finding_id) FROM findings WHERE {whose}"
        case "history":
            yield f"json_array(entry_id) FROM finding_history WHERE {whose}"
        case "claim":
            yield "json_array(claim_id) FROM claims"
        case "plan":
            yield "json_array(plan_id) FROM plans"
        case "note":
            yield f"json_array(note_id) FROM notes WHERE version AND {whose}"
        case "dispute":
            yield "json_array(note_id, author) FROM disputes WHERE principal IS NULL"
            pulled = f"principal IS NOT NULL AND {whose}"
            yield f"json_array(note_id, author, principal) FROM disputes WHERE {pulled}"
        case "purge":
            yield "json_array(note_id) FROM purges"
        case _:
            assert_never(event_type)


def waiting(ledger: Ledger, limit: int) -> list[Entry]:
    """Oldest first, but extracted facts last, since there may be a whole tree's.

    The snapshot is not among them, since it may take many events. Nor is a read whose hook has yet
    to say whether it arrived.
    """

    def oldest(where: str, count: int) -> list[Entry]:
        clauses = f"FROM outbox WHERE code IS NULL AND {where} ORDER BY serial LIMIT ?"
        return ledger.select(Entry, clauses, count)

    awaited = f"SELECT json_array(session, chunk_id, author) FROM deliveries WHERE {IS_AWAITED}"
    first = oldest(f"NOT {_EXTRACTED} AND type != 'snapshot' AND subject NOT IN ({awaited})", limit)
    return first + oldest(_EXTRACTED, limit - len(first))


def waiting_snapshot(ledger: Ledger) -> Entry | None:
    entries = ledger.select(Entry, "FROM outbox WHERE type = 'snapshot' AND code IS NULL")
    return entries[0] if entries else None


def pending(ledger: Ledger) -> int:
    return int(ledger.column("SELECT COUNT(*) FROM outbox WHERE code IS NULL")[0])


def rejected(ledger: Ledger) -> list[SetAside]:
    return ledger.select(SetAside, "FROM outbox WHERE code != ? ORDER BY serial", HELD)


def held(ledger: Ledger) -> int:
    return int(ledger.column("SELECT COUNT(*) FROM outbox WHERE code = ?", HELD)[0])


def first_keys(ledger: Ledger) -> set[str]:
    """Among them are the ids of the findings and notes that have changes to send."""
    return set(
        ledger.column(
            "SELECT coalesce(finding_id, json_extract(subject, '$[0]')) FROM outbox"
            " LEFT JOIN finding_history ON entry_id = json_extract(subject, '$[0]')"
        )
    )


def holds(ledger: Ledger, event_type: EventType, key: str) -> bool:
    sql = "SELECT 1 FROM outbox WHERE type = ? AND subject = json_array(?)"
    return bool(ledger.column(sql, event_type, key))


def holds_any(ledger: Ledger, event_type: EventType) -> bool:
    return bool(ledger.column("SELECT 1 FROM outbox WHERE type = ? LIMIT 1", event_type))


def withdraw(ledger: Ledger, event_type: EventType, *key: str) -> None:
    sql = f"DELETE FROM outbox WHERE type = ? AND subject = json_array({', '.join('?' * len(key))})"
    ledger.run(sql, event_type, *key)


def remove(ledger: Ledger, entries: Iterable[Entry]) -> None:
    """An entry that was renewed while it was being sent has a new serial, and stays."""
    ledger.run_many("DELETE FROM outbox WHERE serial = ?", ([entry.serial] for entry in entries))


def set_aside(ledger: Ledger, entry: Entry, code: str, message: str) -> None:
    sql = "UPDATE outbox SET code = ?, message = ? WHERE serial = ?"
    ledger.run(sql, code, message, entry.serial)
