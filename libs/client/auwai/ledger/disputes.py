"""Objections to notes."""

from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger import grounds, outbox, touches
from auwai.ledger.connection import Ledger


class Dispute(NamedTuple):
    """Why someone holds a note to be wrong."""

    text: str
    author: str
    principal: str | None


def of_note(ledger: Ledger, note_id: str) -> list[Dispute]:
    return ledger.select(Dispute, "FROM disputes WHERE note_id = ? ORDER BY rowid", note_id)


def add(ledger: Ledger, note_id: str, text: str, author: str) -> None:
    sql = "DELETE FROM disputes WHERE note_id = ? AND author = ? AND principal IS NULL"
    ledger.run(sql, note_id, author)
    ledger.run("INSERT INTO disputes VALUES (?, ?, ?, NULL)", note_id, text, author)
    outbox.post(ledger, "dispute", note_id, author)
    touches.touch(ledger, grounds.of("note", [note_id]))


def replace_pulled(ledger: Ledger, note_id: str, pulled: Iterable[Dispute]) -> None:
    """This ledger's own objections come back too, and stay as they were written."""
    ledger.run("DELETE FROM disputes WHERE note_id = ? AND principal IS NOT NULL", note_id)
    own = {each.author for each in of_note(ledger, note_id)}
    rows = ((note_id, *each) for each in pulled if each.author not in own)
    ledger.run_many("INSERT INTO disputes VALUES (?, ?, ?, ?)", rows)
    touches.touch(ledger, grounds.of("note", [note_id]))
