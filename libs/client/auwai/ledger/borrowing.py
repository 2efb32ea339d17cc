"""Copies the index of another worktree's ledger. It takes nothing that agents have recorded."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from auwai.ledger import extracted, terms
from auwai.ledger.connection import Ledger
from auwai_protocol.slices import slices

_CHUNK = "serial, chunk_id, content_id, path, start_line, end_line, symbol, tokens, current"
_FACT = "serial, position, key_bytes, kind, text, start_line, end_line, name"
_IS_CURRENT = "serial IN (SELECT serial FROM chunks WHERE current)"
_CHUNKS_AT_ONCE = 500

# Each table's columns, and the query that gives them.
_COPIES = {
    "files": "SELECT path, '', digest, file_id, generated, skipped, notice, language FROM files",
    "contents": "SELECT * FROM contents"
    " WHERE content_id IN (SELECT content_id FROM chunks WHERE current)"
    " AND unpacked(code) IS NOT NULL",  # which fails on damage, rather than copy it
    f"chunks ({_CHUNK}, since)": f"SELECT {_CHUNK}, 0 FROM chunks WHERE current",
    "links": "SELECT * FROM links",
    "former_chunks": "SELECT * FROM former_chunks",
    "summaries": "SELECT * FROM summaries",
    "edges": "SELECT * FROM edges",
    f"extracted ({_FACT}, revision)": f"SELECT {_FACT}, 1 FROM extracted WHERE {_IS_CURRENT}",
    "meta": "SELECT * FROM meta WHERE key IN ('chunker_version', 'index_version')",
}


@contextmanager
def lender_at(path: Path) -> Iterator[Ledger | None]:
    """Another ledger, of any schema, held still. None if it cannot be read."""
    with ExitStack() as stack:
        lender = None
        with suppress(sqlite3.Error):
            link = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None)
            other = Ledger(stack.enter_context(closing(link)), path)
            other.run("BEGIN")
            if other.meta["schema_version"]:
                lender = other
        yield lender


def has_synced_as_first_release(ledger: Ledger) -> bool:
    """A sibling may not have been opened since, and so still lack the mark of its upgrade."""
    if ledger.meta["schema_version"] == "1":
        return bool(ledger.column("SELECT 1 FROM meta WHERE key GLOB 'service_*'"))
    return bool(ledger.meta["synced_by_first_release"])


def copy_index(lender: Ledger, borrower: Ledger) -> bool:
    """Call this in a write transaction. Returns whether it worked."""
    borrower.run("SAVEPOINT borrowing")
    try:
        for table, query in _COPIES.items():
            rows = lender.run(query)
            marks = ", ".join("?" * len(rows.description))
            borrower.run_many(f"INSERT INTO {table} VALUES ({marks})", rows)
        for some in slices(terms.stored(lender), _CHUNKS_AT_ONCE):
            terms.store(borrower, some)
        extracted.add_words(borrower, extracted.words(lender, _IS_CURRENT))
    except sqlite3.DatabaseError as error:  # damage that opening the lender did not show
        if isinstance(error, sqlite3.OperationalError) and not lender.has_damaged_text:
            raise  # such as a full disk, which a cold build would meet too
        borrower.run("ROLLBACK TO borrowing")
        return False
    return True
