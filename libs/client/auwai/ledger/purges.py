"""What an operator has purged. Only the id is kept, for a service that forgets that it did."""

from auwai.ledger import facts, notes
from auwai.ledger.connection import Ledger


def purge(ledger: Ledger, note_id: str) -> None:
    if note := notes.get(ledger, note_id):
        facts.remove(ledger, note)
    notes.forget(ledger, note_id)
    ledger.run("DELETE FROM disputes WHERE note_id = ?", note_id)
    for table in ("findings", "finding_history", "finding_lines"):
        ledger.run(f"DELETE FROM {table} WHERE finding_id = ?", note_id)
    ledger.run("INSERT OR IGNORE INTO purges VALUES (?)", note_id)
