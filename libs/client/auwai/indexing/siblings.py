"""A new worktree starts from the index of a sibling. It takes nothing that agents have recorded."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from auwai import git
from auwai.checkout import HOME
from auwai.files import locked
from auwai.indexing.indexer import is_of_this_version
from auwai.ledger import Ledger
from auwai.ledger.facts import EXTRACTED_HERE
from auwai.ledger.opening import FILE_NAME

_FACT = "id, chunk_id, source, owner, fact_key, kind, name, text, path, start_line, end_line"
_CHUNK = "serial, chunk_id, content_id, path, start_line, end_line, symbol, tokens, current"
_OWN_FACTS = f"{EXTRACTED_HERE} AND chunk_id IN (SELECT chunk_id FROM chunks WHERE current)"

# Each table's columns, and the query that gives them.
_COPIES = {
    "files": "SELECT path, '', digest, file_id, generated, skipped FROM files",
    "contents": "SELECT * FROM contents"
    " WHERE content_id IN (SELECT content_id FROM chunks WHERE current)",
    f"chunks ({_CHUNK}, since)": f"SELECT {_CHUNK}, 0 FROM chunks WHERE current",
    "links": "SELECT * FROM links",
    "chunk_terms (rowid, path, names, text)": "SELECT rowid, * FROM chunk_terms",
    f"facts ({_FACT}, chunk_start, revision, author)": f"SELECT {_FACT}, chunk_start, 1, ''"
    f" FROM facts WHERE {_OWN_FACTS}",
    "fact_words (rowid, words)": "SELECT rowid, words FROM fact_words"
    f" WHERE +rowid IN (SELECT id FROM facts WHERE {_OWN_FACTS})",
    "meta": "SELECT * FROM meta WHERE key IN ('chunker_version', 'index_version')",
}


@contextmanager
def first_in_line(root: Path, ledger: Ledger) -> Iterator[None]:
    """Of worktrees that start together, one builds an index while the others wait for it."""
    with ExitStack() as stack:
        if not ledger.meta["index_runs"] and (common := git.common_folder(root)):
            stack.enter_context(locked(common))
            if any(True for _ in _indexed_siblings(root, ledger)):
                stack.close()
        yield


def borrow_index(root: Path, ledger: Ledger) -> None:
    """Call this in a write transaction, on a ledger that has no index."""
    for sibling in _indexed_siblings(root, ledger):
        ledger.run("SAVEPOINT borrowing")
        try:
            _copy(sibling, ledger)
            return
        except sqlite3.OperationalError:
            raise  # such as a full disk, which a cold build would meet too
        except sqlite3.DatabaseError:  # damage that opening the sibling did not show
            ledger.run("ROLLBACK TO borrowing")


def _copy(sibling: Ledger, ledger: Ledger) -> None:
    for table, query in _COPIES.items():
        rows = sibling.run(query)
        marks = ", ".join("?" * len(rows.description))
        ledger.run_many(f"INSERT INTO {table} VALUES ({marks})", rows)


def _indexed_siblings(root: Path, ledger: Ledger) -> Iterator[Ledger]:
    """The main worktree comes first. Each ledger holds still until the next is asked for."""
    for path in (worktree / HOME / FILE_NAME for worktree in git.worktrees(root)):
        if path == ledger.path or not path.is_file() or git.tracks(path):
            continue
        try:
            link = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None)
        except sqlite3.Error:
            continue
        with closing(link):
            sibling = Ledger(link, path)
            if _is_usable(sibling, ledger.meta["schema_version"]):
                yield sibling


def _is_usable(sibling: Ledger, schema_version: str) -> bool:
    try:
        sibling.run("BEGIN")
        return sibling.meta["schema_version"] == schema_version and is_of_this_version(sibling)
    except sqlite3.Error:
        return False
