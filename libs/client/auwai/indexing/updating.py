"""One run of the indexer: which files to analyse, and the snapshot that results."""

from collections.abc import Iterator
from pathlib import Path

from auwai.indexing import indexer, siblings
from auwai.indexing.collecting import collect_if_due
from auwai.indexing.indexer import Progress
from auwai.indexing.listing import Listing
from auwai.indexing.records import Analysis, File, Task
from auwai.indexing.recutting import carry_over
from auwai.indexing.storing import store
from auwai.ledger import Ledger, outbox
from auwai_protocol import ids

_CACHE_KIB = 48 * 1024  # ids are hashes, so each batch writes all over their indexes


def update(root: Path, ledger: Ledger, listing: Listing, progress: Progress | None) -> int:
    """Call this in a write transaction. Returns how many files have changed."""
    ledger.run(f"PRAGMA cache_size = -{_CACHE_KIB}")
    is_first = not ledger.meta["index_runs"]
    before = _file_ids(ledger)
    if is_first:
        siblings.borrow_index(root, ledger)
    is_outdated = not indexer.is_of_this_version(ledger)
    run = int(ledger.meta["index_runs"] or 0) + 1
    known = {file.path: file for file in ledger.select(File, "FROM files")}

    gone = sorted(known.keys() - listing.stamps.keys())
    store(ledger, [Analysis(File(path, ""), []) for path in gone], run)
    ledger.run_many("DELETE FROM files WHERE path = ?", zip(gone))
    for found in _examine(ledger, listing, {} if is_outdated else known, progress):
        departed = store(ledger, found, run)
        same_text = {
            f.path for f, _ in found if f.path in known and known[f.path].digest == f.digest
        }
        carry_over(ledger, [chunk for chunk in departed if chunk.path in same_text])

    after = _file_ids(ledger)
    changed = sum(before.get(path) != after.get(path) for path in before.keys() | after.keys())
    if changed or is_outdated or is_first:
        ledger.meta["snapshot"] = ids.snapshot_id(after)
        ledger.meta["chunker_version"] = indexer.CHUNKER_VERSION
        ledger.meta["index_version"] = indexer.INDEX_VERSION
        ledger.meta["index_runs"] = run
        outbox.post(ledger, "snapshot")
        collect_if_due(ledger)
    return changed


def _file_ids(ledger: Ledger) -> dict[str, str]:
    return dict(ledger.run("SELECT path, file_id FROM files WHERE file_id IS NOT NULL"))


def _examine(
    ledger: Ledger, listing: Listing, known: dict[str, File], progress: Progress | None
) -> Iterator[list[Analysis]]:
    tasks, skipped = [], []
    for path, stamp in listing.stamps.items():
        old = known.get(path)
        if old and stamp and stamp == old.stamp:
            continue
        if reason := listing.reason_to_skip(path):
            skipped.append(Analysis(File(path, stamp, skipped=reason), []))
        elif old and old.digest and old.digest == listing.digest(path):
            ledger.run("UPDATE files SET stamp = ? WHERE path = ?", stamp, path)
        else:
            tasks.append(Task(path, listing.location(path), stamp))
    yield skipped
    if tasks:
        from auwai.indexing.workers import analyse_all

        done = 0
        for found in analyse_all(tasks):
            yield found
            done += len(found)
            if progress:
                progress(done, len(tasks))
