"""The files that the index knows of, skipped ones too."""

from collections.abc import Iterable
from typing import NamedTuple

from auwai.ledger.connection import IN_LIST, Ledger, as_list, in_folder
from auwai.parsing.records import File


class SkippedFile(NamedTuple):
    """A file that is left out of the index."""

    path: str
    reason: str


class Notice(NamedTuple):
    """Why a file's text may not be what its author sees."""

    path: str
    message: str


def by_path(ledger: Ledger) -> dict[str, File]:
    return {file.path: file for file in ledger.select(File, "FROM files")}


def get(ledger: Ledger, path: str) -> File | None:
    return next(iter(ledger.select(File, "FROM files WHERE path = ?", path)), None)


def id_of(ledger: Ledger, path: str) -> str:
    """Empty unless the file is indexed."""
    return "".join(filter(None, ledger.column("SELECT file_id FROM files WHERE path = ?", path)))


def paths(ledger: Ledger) -> list[str]:
    return ledger.column("SELECT path FROM files")


def stamps(ledger: Ledger) -> dict[str, str]:
    return dict(ledger.run("SELECT path, stamp FROM files"))


def file_ids(ledger: Ledger) -> dict[str, str]:
    """Those of the indexed files, by path."""
    return dict(ledger.run("SELECT path, file_id FROM files WHERE file_id IS NOT NULL"))


def languages(ledger: Ledger) -> dict[str, str | None]:
    """The grammar that has parsed each indexed file, if one has."""
    return dict(ledger.run("SELECT path, language FROM files WHERE file_id IS NOT NULL"))


def generated(ledger: Ledger) -> set[str]:
    return set(ledger.column("SELECT path FROM files WHERE generated"))


def skipped(ledger: Ledger) -> list[SkippedFile]:
    rows = ledger.run("SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path")
    return list(map(SkippedFile._make, rows))


def notices(ledger: Ledger, among: Iterable[str] | None = None) -> list[Notice]:
    narrowed, values = ("", []) if among is None else (f"AND path {IN_LIST}", [as_list(among)])
    sql = f"SELECT path, notice FROM files WHERE notice IS NOT NULL {narrowed} ORDER BY path"
    return list(map(Notice._make, ledger.run(sql, *values)))


def has_indexed(ledger: Ledger, file_or_folder: str) -> bool:
    sql = f"SELECT 1 FROM files WHERE file_id IS NOT NULL AND {in_folder('path', '?1')} LIMIT 1"
    return bool(ledger.column(sql, file_or_folder))


def set_stamp(ledger: Ledger, path: str, stamp: str) -> None:
    ledger.run("UPDATE files SET stamp = ? WHERE path = ?", stamp, path)
