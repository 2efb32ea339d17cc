"""Brings the ledger's index up to date with the files, in one transaction."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from auwai.indexing.listing import Listing, list_files, stamp_of
from auwai.indexing.versions import is_of_this_version
from auwai.ledger import Ledger, chunks, files
from auwai.ledger.files import Notice, SkippedFile

Progress = Callable[[int, int], None]  # files done, and files to do


class IndexReport(NamedTuple):
    """The index after a run."""

    snapshot: str
    files: int
    chunks: int
    changed_files: int
    skipped: list[SkippedFile]
    notices: list[Notice]


def refresh(root: Path, ledger: Ledger, progress: Progress | None = None) -> int:
    """Returns how many files had changed."""
    seen, listing = ledger.commits_by_others(), list_files(root)
    if is_of_this_version(ledger) and _matches(ledger, listing):
        return 0
    from auwai.indexing import update, worktrees  # most commands find nothing to do

    with worktrees.first_in_line(root, ledger), ledger.writing():
        if ledger.commits_by_others() != seen:  # they may have seen a newer tree
            listing = list_files(root)
        return update.update(root, ledger, listing, progress)


def are_fresh(root: Path, ledger: Ledger, paths: Iterable[str]) -> bool:
    """Whether these files are as they were indexed, whatever has become of the others."""
    return is_of_this_version(ledger) and all(
        (file := files.get(ledger, path)) and file.stamp == (stamp_of(root, path) or None)
        for path in paths
    )


def index(root: Path, ledger: Ledger, progress: Progress | None, *, dry_run: bool) -> IndexReport:
    if not dry_run:
        return _report(ledger, refresh(root, ledger, progress))
    from auwai.indexing.update import update

    with ledger.trying():
        return _report(ledger, update(root, ledger, list_files(root), progress))


def _matches(ledger: Ledger, listing: Listing) -> bool:
    if files.stamps(ledger) != listing.stamps:
        return False
    unsure = (files.get(ledger, path) for path, stamp in listing.stamps.items() if not stamp)
    return all(file and file.digest == listing.digest(file.path) for file in unsure)


def _report(ledger: Ledger, changed_files: int) -> IndexReport:
    return IndexReport(
        snapshot=ledger.meta["snapshot"],
        files=len(files.file_ids(ledger)),
        chunks=chunks.count(ledger),
        changed_files=changed_files,
        skipped=files.skipped(ledger),
        notices=files.notices(ledger),
    )
