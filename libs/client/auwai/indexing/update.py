"""One run of the indexer: which files to parse, and the snapshot that results."""

from collections.abc import Callable, Iterator
from pathlib import Path

from auwai.indexing import versions
from auwai.indexing.chunker_upgrade import carry_leases, carry_over
from auwai.indexing.listing import Listing
from auwai.indexing.moves import record_moves
from auwai.indexing.worktrees import borrow_index
from auwai.ledger import Ledger, files, gc, index, locations, outbox, summaries
from auwai.parsing.records import File, ParsedFile
from auwai_protocol import ids

_CACHE_KIB = 48 * 1024  # ids are hashes, so each batch writes all over their indexes


def update(
    root: Path, ledger: Ledger, listing: Listing, progress: Callable[[int, int], None] | None
) -> int:
    """Call this in a write transaction. Returns how many files have changed."""
    ledger.enlarge_cache(_CACHE_KIB)
    run = int(ledger.meta["index_runs"] or 0) + 1
    before = files.file_ids(ledger)
    has_borrowed = run == 1 and borrow_index(root, ledger)
    is_outdated = not versions.is_of_this_version(ledger)
    known = files.by_path(ledger)
    if is_outdated:
        summaries.forget_edges(ledger)

    departed = index.remove(ledger, sorted(known.keys() - listing.stamps.keys()), run)
    for found in _examine(ledger, listing, {} if is_outdated else known, progress):
        replaced = index.store(ledger, found, run)
        same_text = {
            f.path for f, *_ in found if f.path in known and known[f.path].digest == f.digest
        }
        recut = [chunk for chunk in replaced if chunk.path in same_text]
        carry_over(ledger, [*recut, *(chunk for each in found for chunk in each.former)], run)
        departed += replaced
    if is_outdated:
        carry_leases(ledger)
    record_moves(ledger, listing, departed, run)
    if has_borrowed:
        gc.collect(ledger, 0)  # the other worktree's own chunks were never in this one

    after = files.file_ids(ledger)
    changed = [it for it in before.keys() | after.keys() if before.get(it) != after.get(it)]
    if is_outdated or run == 1:
        locations.forget_all(ledger)
    else:
        locations.follow_edits(ledger, changed)
    if changed or is_outdated or run == 1:
        ledger.meta["snapshot"] = ids.snapshot_id(after)
        ledger.meta["chunker_version"] = versions.CHUNKER_VERSION
        ledger.meta["index_version"] = versions.INDEX_VERSION
        ledger.meta["index_runs"] = run
        outbox.post(ledger, "snapshot")
        gc.collect_if_due(ledger)
    return len(changed)


def _examine(
    ledger: Ledger,
    listing: Listing,
    known: dict[str, File],
    progress: Callable[[int, int], None] | None,
) -> Iterator[list[ParsedFile]]:
    to_parse, skipped = [], []
    for path, stamp in listing.stamps.items():
        old = known.get(path)
        if old and stamp and stamp == old.stamp:
            continue
        if reason := listing.reason_to_skip(path):
            skipped.append(ParsedFile(File(path, stamp, skipped=reason), []))
        elif old and old.digest and old.digest == listing.digest(path):
            files.set_stamp(ledger, path, stamp)
        else:
            to_parse.append(path)
    yield skipped
    if to_parse:
        from auwai.indexing.workers import parse_all

        done = 0
        for found in parse_all(listing, to_parse):
            yield found
            done += len(found)
            if progress:
                progress(done, len(to_parse))
