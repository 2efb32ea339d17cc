"""Typed rows in and out of the ledger, which many processes use at once."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from auwai.checkout.locks import locked
from auwai.ledger.packing import DAMAGE, from_hex, packed, unpacked

Record = TypeVar("Record", bound=NamedTuple)

IN_LIST = "IN (SELECT value FROM json_each(?))"


def now() -> int:
    """Unix milliseconds."""
    return time.time_ns() // 1_000_000


def as_list(values: Iterable[object]) -> str:
    """The one argument of `IN_LIST`, for any number of values."""
    return json.dumps(list(values), ensure_ascii=False)


def in_folder(column: str, folder: str) -> str:
    """A condition: the path in `column` is the argument `folder`, or lies below it.

    An index can serve it unless `folder` may be the root, which `is_within` allows for.
    """
    return f"({column} = {folder} OR {column} > {folder} || '/' AND {column} < {folder} || '0')"


def is_within(folder: str) -> str:
    """A condition: a chunk lies in the argument `folder`, which is `.` for the root."""
    return f"({folder} = '.' OR {in_folder('chunks.path', folder)})"


def starts_with(column: str, prefix: str) -> str:
    """A condition that an index can serve: `column` starts with the argument `prefix`."""
    return f"({column} >= {prefix} AND {column} < {prefix} || char(0x10FFFF))"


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
    """An open ledger. Other packages hold its transactions, and leave its SQL to this one."""

    def __init__(self, link: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self.meta = Meta(link)
        self._link = link
        self._put_off: list[Callable[[], None]] = []
        self._unwritten: list[Callable[[], None]] = []
        self.has_damaged_text = False  # SQLite does not tell why a function has failed
        for function in (packed, from_hex):
            self.define(function)
        link.create_function("unpacked", 1, self._unpacked, deterministic=True)

    @property
    def root(self) -> Path:
        return self.path.parent.parent

    @property
    def default_author(self) -> str:
        return f"agent-{self.meta['ledger_id'][:6]}"

    def define(self, function: Callable[[Any], str | bytes]) -> None:
        """Let SQL call a function of one argument, by its name."""
        self._link.create_function(function.__name__, 1, function, deterministic=True)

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

    def enlarge_cache(self, kibibytes: int) -> None:
        self.run(f"PRAGMA cache_size = -{kibibytes}")

    @contextmanager
    def trying(self) -> Iterator[None]:
        """A write transaction that is rolled back."""
        with self.writing():
            yield
            self._link.rollback()
            self._unwritten.clear()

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
            self._write_the_unwritten()
            yield
            self._write_the_unwritten()
        self._catch_up()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Queries in this block see one state, whatever others commit. It must not write."""
        if self._link.in_transaction:
            yield
            return
        with self._link:
            self.run("BEGIN")
            yield
        self._catch_up()

    def afterwards(self, work: Callable[[], None]) -> None:
        """Do some work as soon as no transaction is open."""
        self._put_off.append(work)
        if not self._link.in_transaction:
            self._catch_up()

    def write_later(self, work: Callable[[], None]) -> None:
        """Do some work in the next commit, which is at the latest that of `finish`."""
        self._unwritten.append(work)

    def finish(self) -> None:
        if self._unwritten:
            with self.writing():
                pass

    def _unpacked(self, frame: bytes) -> str:
        try:
            return unpacked(frame)
        except DAMAGE:
            self.has_damaged_text = True
            raise

    def _write_the_unwritten(self) -> None:
        while self._unwritten and self._link.in_transaction:
            self._unwritten.pop(0)()

    def _catch_up(self) -> None:
        while self._put_off:
            self._put_off.pop(0)()
