"""A snapshot as events: its difference from one that the service has, in parts."""

from collections.abc import Iterator
from typing import NamedTuple

from auwai.checkout.spans import Chunk
from auwai.indexing.versions import CHUNKER_VERSION
from auwai.ledger import Ledger, anchors, chunks, files, former_chunks, team
from auwai_protocol import ids
from auwai_protocol.events import SnapshotEvent
from auwai_protocol.payloads import ManifestChunk, ManifestFile, SnapshotData, SnapshotLabels


class Difference(NamedTuple):
    """The files by which a snapshot differs from its base, or from the empty tree."""

    snapshot: str
    base: str | None
    files: dict[str, list[Chunk]]
    removed: list[str]
    former: dict[str, list[Chunk]]  # of those files that chunker version 1 cuts otherwise


def difference(ledger: Ledger, *, in_full: bool) -> Difference:
    """A ledger that has published nothing first asks whether a teammate has sent the same tree."""
    with ledger.reading():
        snapshot, base = ledger.meta["snapshot"], ledger.meta["published_snapshot"]
        if not (base or in_full):
            return Difference(snapshot, snapshot, {}, [], {})
        now, then = files.file_ids(ledger), {} if in_full else team.published_files(ledger)
        changed = sorted(path for path in now if now[path] != then.get(path))
        held: dict[str, list[Chunk]] = {path: [] for path in changed}
        for chunk in chunks.of_files(ledger, changed):
            held[chunk.path].append(chunk)
        former = former_chunks.by_path(ledger, changed)
    removed = sorted(then.keys() - now.keys())
    return Difference(snapshot, None if in_full else base, held, removed, former)


def remember_published(ledger: Ledger, sent: Difference) -> None:
    """Call this in a write transaction."""
    if sent.base is None:  # the last one was pruned, and the placements in its files with it
        anchors.forget_told(ledger)
    if sent.base is None or not ledger.meta["published_snapshot"]:
        team.forget_published_files(ledger)
    if sent.base and not ledger.meta["published_snapshot"]:
        if ledger.meta["snapshot"] != sent.snapshot:
            return  # the tree has moved on, so that its manifest is no longer at hand
        team.update_published_files(ledger, files.file_ids(ledger))
    file_ids = {p: ids.file_id(p, (c.chunk_id for c in held)) for p, held in sent.files.items()}
    team.update_published_files(ledger, file_ids, sent.removed)
    ledger.meta["published_snapshot"] = sent.snapshot


def parts(
    change: Difference, labels: SnapshotLabels, author: str, event_id: str, weight: int
) -> Iterator[SnapshotEvent]:
    """Each part has about `weight` chunks. The same arguments give the same event ids."""
    groups: list[list[str]] = [[]]
    load = 0
    for path in (*change.files, *change.removed):
        load += (size := 1 + len(change.files.get(path, ())) + len(change.former.get(path, ())))
        if load > weight and groups[-1]:
            groups.append([])
            load = size
        groups[-1].append(path)
    upload_id = ids.digest(event_id, change.snapshot, change.base, labels, weight)
    for number, paths in enumerate(groups, start=1):
        data = SnapshotData(
            chunker_version=CHUNKER_VERSION,
            base=change.base,
            files=[_file(path, change) for path in paths if path in change.files],
            removed=[path for path in paths if path not in change.files],
            labels=labels,
            upload_id=upload_id,
            part=number,
            parts=len(groups),
        )
        yield SnapshotEvent(
            event_id=f"{upload_id}-{number}", snapshot=change.snapshot, author=author, data=data
        )


def _file(path: str, change: Difference) -> ManifestFile:
    held, former = (
        [ManifestChunk(**chunk._asdict()) for chunk in cut.get(path, ())]
        for cut in (change.files, change.former)
    )
    return ManifestFile(path=path, chunks=held, former_chunks=former)
