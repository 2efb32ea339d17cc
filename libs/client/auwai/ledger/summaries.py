"""What resolving has worked out, kept for next time: each file's summary, and its edges."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from auwai.ledger.connection import IN_LIST, Ledger, as_list


class StoredEdges(NamedTuple):
    """The definitions that one version of a file uses."""

    path: str
    file_id: str
    used: str  # JSON, or empty if the file was passed over
    consulted: str  # JSON: what a change must touch to change `used`


def get(ledger: Ledger, path: str) -> str | None:
    return next(iter(ledger.column("SELECT summary FROM summaries WHERE path = ?", path)), None)


def held(ledger: Ledger, paths: Iterable[str]) -> set[str]:
    """Those of the files that have a summary. Indexing a file again drops its own."""
    return set(ledger.column(f"SELECT path FROM summaries WHERE path {IN_LIST}", as_list(paths)))


def save(ledger: Ledger, summaries: Mapping[str, str]) -> None:
    ledger.run_many("REPLACE INTO summaries VALUES (?, ?)", summaries.items())


def edges(ledger: Ledger) -> dict[str, StoredEdges]:
    return {each.path: each for each in ledger.select(StoredEdges, "FROM edges")}


def save_edges(ledger: Ledger, rows: Iterable[StoredEdges]) -> None:
    ledger.run(
        "DELETE FROM edges WHERE path NOT IN (SELECT path FROM files WHERE file_id NOT NULL)"
    )
    ledger.run_many("REPLACE INTO edges VALUES (?, ?, ?, ?)", rows)


def forget_edges(ledger: Ledger) -> None:
    ledger.run("DELETE FROM edges")
