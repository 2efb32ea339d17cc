"""Typed rows in and out of the ledger, which many processes use at once."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from auwai.files import locked

Record = TypeVar("Record", bound=NamedTuple)

IN_LIST = "IN (SELECT value FROM json_each(?))"


def now() -> int:
    """Unix milliseconds."""
    return time.time_ns() // 1_000_000


def as_list(values: Iterable[object]) -> str:
    """The one argument of `IN_LIST`, for any number of values."""
    return json.dumps(list(values), ensure_ascii=False)


class Meta:
    """The `meta` table. A key that was never set reads as the empty string."""

    def __init__(self, link: sqlite3.Connection) -> None:
        self._link = link

    def __getitem__(self, key: str) -> str:
        row = self._link.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return str(row[0]) if row else ""

    def __setitem__(self, key: str, value: object) -> None:
        self._link.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, str(value)])


class Ledger:
    def __init__(self, link: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self.meta = Meta(link)
        self._link = link

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._link.execute(sql, values)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._link.executemany(sql, rows)

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def select(self, record: type[Record], clauses: str, *values: object) -> list[Record]:
        """`clauses` starts at FROM. The columns are the record's fields."""
        sql = f"SELECT {', '.join(record._fields)} {clauses}"
        return list(map(record._make, self.run(sql, *values)))

    def put(self, table: str, record: NamedTuple) -> None:
        columns, marks = ", ".join(record._fields), ", ".join("?" * len(record))
        self.run(f"INSERT OR REPLACE INTO {table} ({columns}) VALUES ({marks})", *record)

    def commits_by_others(self) -> int:
        """A number that changes whenever another process has written."""
        return int(self.column("PRAGMA data_version")[0])

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A write transaction, or part of the one that is open.

        The file lock queues writers for as long as it takes, where SQLite's would time out. It also
        covers the checkpoint after a commit, which up to SQLite 3.51.2 must not race another write.
        """
        if self._link.in_transaction:
            yield
            return
        with locked(self.path.with_name("write.lock")), self._link:
            self.run("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Queries in this block see one state, whatever others commit. It must not write."""
        if self._link.in_transaction:
            yield
            return
        with self._link:
            self.run("BEGIN")
            yield
