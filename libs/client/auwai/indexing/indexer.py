"""Brings the ledger's chunks up to date with the files, in one transaction."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from auwai.indexing import source
from auwai.indexing.listing import Listed, list_files
from auwai.indexing.recutting import carry_over
from auwai.ledger import Ledger, chunks, outbox
from auwai.ledger.chunks import Chunk
from auwai_protocol import ids

CHUNKER_VERSION = 1


class SkippedFile(NamedTuple):
    path: str
    reason: str


class IndexReport(NamedTuple):
    snapshot: str
    files: int
    chunks: int
    changed_files: int
    skipped: list[SkippedFile]


class _File(NamedTuple):
    path: str
    stamp: str
    digest: str  # of its bytes
    file_id: str | None
    skipped: str | None


class _Change(NamedTuple):
    old: _File | None
    new: _File | None
    chunks: list[tuple[Chunk, str]] | None  # None if they are as they were


class _DryRun(Exception):
    """Leaves the transaction, so that it is rolled back."""


def refresh(root: Path, ledger: Ledger) -> int:
    """Returns how many files had changed."""
    listed = list_files(root)
    if not _is_recut(ledger) and not any(_changes(ledger, listed)):
        return 0
    with ledger.writing():
        return _apply_all(ledger, list_files(root))  # anew, for the wait may have been long


def index(root: Path, ledger: Ledger, *, dry_run: bool) -> IndexReport:
    if not dry_run:
        return _report(ledger, refresh(root, ledger))
    try:
        with ledger.writing():
            report = _report(ledger, _apply_all(ledger, list_files(root)))
            raise _DryRun
    except _DryRun:
        return report


def _is_recut(ledger: Ledger) -> bool:
    return ledger.meta["chunker_version"] != str(CHUNKER_VERSION)


def _changes(ledger: Ledger, listed: dict[str, Listed]) -> Iterator[_Change]:
    known = {file.path: file for file in ledger.select(_File, "FROM files")}
    recut = _is_recut(ledger)
    for path in sorted(known.keys() - listed.keys()):
        yield _Change(known[path], None, [])
    for path, entry in listed.items():
        old = known.get(path)
        if recut or old is None or not entry.stamp or entry.stamp != old.stamp:
            new, pieces = _examine(path, entry, None if recut else old)
            if recut or new != old:
                yield _Change(old, new, pieces)


def _examine(
    path: str, entry: Listed, old: _File | None
) -> tuple[_File, list[tuple[Chunk, str]] | None]:
    from auwai.indexing.chunker import chunk_file  # tree-sitter loads only when a file has changed

    try:
        if entry.skipped:
            raise source.Skipped(entry.skipped)
        data = source.read_bytes(path, entry.location)
        digest = hashlib.sha256(data).hexdigest()
        if old and old.digest == digest:
            return old._replace(stamp=entry.stamp), None
        pieces = chunk_file(path, source.lines_in(path, data))
    except source.Skipped as skip:
        return _File(path, entry.stamp, "", None, skip.reason), []
    file_id = ids.file_id(path, (chunk.chunk_id for chunk, _ in pieces))
    return _File(path, entry.stamp, digest, file_id, None), pieces


def _apply_all(ledger: Ledger, listed: dict[str, Listed]) -> int:
    run = int(ledger.meta["index_runs"] or 0) + 1
    changed = sum(_apply(ledger, change, run) for change in _changes(ledger, listed))
    if changed or _is_recut(ledger):
        file_ids = ledger.run("SELECT path, file_id FROM files WHERE file_id IS NOT NULL")
        ledger.meta["snapshot"] = ids.snapshot_id(dict(file_ids))
        ledger.meta["chunker_version"] = CHUNKER_VERSION
        ledger.meta["index_runs"] = run
        outbox.post(ledger, "snapshot")
    return changed


def _apply(ledger: Ledger, change: _Change, run: int) -> bool:
    """Returns whether the snapshot is the different for it."""
    old, new, pieces = change
    file = new or old
    assert file is not None
    if old and new and old.file_id == new.file_id:
        sql = "UPDATE files SET stamp = ?, digest = ?, skipped = ? WHERE path = ?"
        ledger.run(sql, new.stamp, new.digest, new.skipped, new.path)
        return False
    if new:
        ledger.put("files", new)
    else:
        ledger.run("DELETE FROM files WHERE path = ?", file.path)
    departed = _store_chunks(ledger, file.path, pieces or [], run)
    if old and new and old.digest == new.digest:  # the same text, cut by another version
        carry_over(ledger, departed)
    return any(each and each.file_id for each in (old, new))


def _store_chunks(
    ledger: Ledger, path: str, pieces: list[tuple[Chunk, str]], run: int
) -> list[Chunk]:
    """Returns the chunks that have left the file."""
    staying = {chunk.chunk_id for chunk, _ in pieces}
    departed = [c for c in chunks.current(ledger, "path = ?", path) if c.chunk_id not in staying]
    ledger.run_many("UPDATE chunks SET current = 0 WHERE chunk_id = ?", (c[:1] for c in departed))
    ledger.run_many(
        "INSERT OR IGNORE INTO contents VALUES (?, ?)", ((c.content_id, text) for c, text in pieces)
    )
    ledger.run_many(
        """INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, 1, ?) ON CONFLICT DO UPDATE SET
            start_line = excluded.start_line, end_line = excluded.end_line,
            symbol = excluded.symbol, since = iif(current, since, excluded.since), current = 1""",
        ((*chunk, run) for chunk, _ in pieces),
    )
    return departed


def _report(ledger: Ledger, changed_files: int) -> IndexReport:
    skipped = ledger.run("SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path")
    return IndexReport(
        snapshot=ledger.meta["snapshot"],
        files=ledger.column("SELECT COUNT(file_id) FROM files")[0],
        chunks=ledger.column("SELECT COUNT(*) FROM chunks WHERE current")[0],
        changed_files=changed_files,
        skipped=[SkippedFile(*row) for row in skipped],
    )
