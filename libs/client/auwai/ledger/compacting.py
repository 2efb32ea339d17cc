"""Gives the ledger's unused space back to the disk."""

from auwai.checkout.locks import locked
from auwai.ledger.connection import Ledger

_WORD_INDEXES = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%USING fts5 (%'"


def size_on_disk(ledger: Ledger) -> int:
    """With its write-ahead log."""
    log = ledger.path.with_name(f"{ledger.path.name}-wal")
    return sum(file.stat().st_size for file in (ledger.path, log) if file.exists())


def compact(ledger: Ledger) -> None:
    """This rewrites the whole file. Other processes may read meanwhile, and wait to write."""
    with ledger.writing():
        for table in ledger.column(_WORD_INDEXES):  # which keep deleted rows until they are merged
            ledger.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    with locked(ledger.path.with_name("write.lock")):
        ledger.run("VACUUM")
        ledger.run("PRAGMA wal_checkpoint(TRUNCATE)")
