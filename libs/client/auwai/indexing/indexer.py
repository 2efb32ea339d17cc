"""Brings the ledger's index up to date with the files, in one transaction."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from auwai.indexing.listing import Listing, list_files, stamp_of
from auwai.ledger import Ledger

CHUNKER_VERSION = 1
INDEX_VERSION = 1  # of the facts, terms and links, which can change without moving a cut

Progress = Callable[[int, int], None]  # files done, and files to do


class SkippedFile(NamedTuple):
    path: str
    reason: str


class IndexReport(NamedTuple):
    snapshot: str
    files: int
    chunks: int
    changed_files: int
    skipped: list[SkippedFile]


class _DryRun(Exception):
    """Leaves the transaction, so that it is rolled back."""


def refresh(root: Path, ledger: Ledger, progress: Progress | None = None) -> int:
    """Returns how many files had changed."""
    seen, listing = ledger.commits_by_others(), list_files(root)
    if is_of_this_version(ledger) and _matches(ledger, listing):
        return 0
    from auwai.indexing import siblings, updating  # most commands find nothing to do

    with siblings.first_in_line(root, ledger), ledger.writing():
        if ledger.commits_by_others() != seen:  # they may have seen a newer tree
            listing = list_files(root)
        return updating.update(root, ledger, listing, progress)


def are_fresh(root: Path, ledger: Ledger, paths: Iterable[str]) -> bool:
    """Whether these files are as they were indexed, whatever has become of the others."""
    return is_of_this_version(ledger) and all(
        ledger.column("SELECT stamp FROM files WHERE path = ?", path)
        == [stamp_of(root, path) or None]
        for path in paths
    )


def index(root: Path, ledger: Ledger, progress: Progress | None, *, dry_run: bool) -> IndexReport:
    if not dry_run:
        return _report(ledger, refresh(root, ledger, progress))
    from auwai.indexing.updating import update

    try:
        with ledger.writing():
            report = _report(ledger, update(root, ledger, list_files(root), progress))
            raise _DryRun
    except _DryRun:
        return report


def is_of_this_version(ledger: Ledger) -> bool:
    stored = ledger.meta["chunker_version"], ledger.meta["index_version"]
    return stored == (str(CHUNKER_VERSION), str(INDEX_VERSION))


def skipped_files(ledger: Ledger) -> list[SkippedFile]:
    rows = ledger.run("SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path")
    return list(map(SkippedFile._make, rows))


def _matches(ledger: Ledger, listing: Listing) -> bool:
    if dict(ledger.run("SELECT path, stamp FROM files")) != listing.stamps:
        return False
    digest = "SELECT digest FROM files WHERE path = ?"
    unsure = (path for path, stamp in listing.stamps.items() if not stamp)
    return all(ledger.column(digest, path) == [listing.digest(path)] for path in unsure)


def _report(ledger: Ledger, changed_files: int) -> IndexReport:
    return IndexReport(
        snapshot=ledger.meta["snapshot"],
        files=ledger.column("SELECT COUNT(file_id) FROM files")[0],
        chunks=ledger.column("SELECT COUNT(*) FROM chunks WHERE current")[0],
        changed_files=changed_files,
        skipped=skipped_files(ledger),
    )
