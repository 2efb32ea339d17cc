"""Opens a checkout's ledger: creates it, upgrades it, or refuses one that is not ours to use."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from auwai.advice import Step
from auwai.checkout.locks import locked
from auwai.checkout.root import make_home
from auwai.errors import LedgerError
from auwai.ledger import schema
from auwai.ledger.connection import Ledger

FILE_NAME = "auwai.sqlite"
SQLITE_VERSION = sqlite3.sqlite_version

_OLDEST_SQLITE = (3, 34)
_BUSY_SECONDS = 60
_IF_DAMAGED = "; restore it, or move it away to start a new one"


@contextmanager
def open_ledger(root: Path, *, adopt: bool = False) -> Iterator[Ledger]:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise LedgerError(
            f"this Python has SQLite {SQLITE_VERSION}, and auwai needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later; install it with a newer Python"
        )
    path = make_home(root) / FILE_NAME
    place = os.fsencode(root).decode(errors="backslashreplace")
    ledger = None
    try:
        with closing(sqlite3.connect(path, isolation_level=None, timeout=_BUSY_SECONDS)) as link:
            ledger = Ledger(link, path)
            if _version(ledger) < len(schema.MIGRATIONS):
                _upgrade(ledger, place)
            if ledger.meta["root"] != place:
                _adopt(ledger, place, allowed=adopt)
            yield ledger
            ledger.finish()
    except sqlite3.Error as error:
        if ledger and ledger.has_damaged_text:
            raise _damaged(ledger) from error
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        advice = _IF_DAMAGED if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else ""
        raise LedgerError(f"cannot use the ledger {path}: {error}{advice}") from error


def require_intact(ledger: Ledger) -> None:
    """This reads the whole file."""
    if ledger.column("PRAGMA quick_check(1)")[0] != "ok":
        raise _damaged(ledger)
    for table, frame in ("contents", "code"), ("terms", "of_text"):
        ledger.column(f"SELECT count(unpacked({frame})) FROM {table}")


def _damaged(ledger: Ledger) -> LedgerError:
    return LedgerError(f"{ledger.path} is damaged{_IF_DAMAGED}")


def _version(ledger: Ledger) -> int:
    tables = ledger.column("SELECT name FROM sqlite_master WHERE type = 'table'")
    if not tables:
        return 0
    version = ledger.meta["schema_version"] if "meta" in tables else ""
    if not version.isdecimal():
        raise LedgerError(f"{ledger.path} is not an Auwai ledger; move it away to start one")
    if int(version) > len(schema.MIGRATIONS):
        raise LedgerError(
            f"the ledger {ledger.path} has schema version {version}, newer than the "
            f"{len(schema.MIGRATIONS)} that this auwai knows; upgrade auwai"
        )
    return int(version)


def _upgrade(ledger: Ledger, place: str) -> None:
    with locked(ledger.path.with_name("write.lock")):
        ledger.run("PRAGMA page_size = 16384")  # most chunks then fit a page, and need no overflow
        ledger.run("PRAGMA journal_mode = WAL")
    with ledger.writing():
        version = _version(ledger)  # another process may have been first
        for migration in schema.MIGRATIONS[version:]:
            for statement in migration:
                ledger.run(statement)
        ledger.meta["schema_version"] = len(schema.MIGRATIONS)
        if version == 1:
            from auwai.ledger.first_notes import make_notes

            make_notes(ledger)
        if version == 0:
            ledger.meta["root"] = place
            ledger.meta["ledger_id"] = os.urandom(16).hex()


def _adopt(ledger: Ledger, place: str, *, allowed: bool) -> None:
    if not allowed:
        raise LedgerError(
            f"the ledger {ledger.path} belongs to another checkout, {ledger.meta['root']}. "
            "If that checkout was moved or copied here, run ",
            Step.of("init", adopt=True),
        )
    with ledger.writing():
        ledger.meta["root"] = place
        ledger.run("UPDATE files SET stamp = ''")
