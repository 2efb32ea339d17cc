"""How much of this checkout's snapshot has been read: by this ledger, or by the team."""

from collections.abc import Collection
from typing import NamedTuple

from auwai.checkout.spans import Chunk, lies_in
from auwai.ledger import chunks, credit, files
from auwai.workspace import Workspace
from auwai_protocol.coverage import COMPLETE, FACT, Credit, Tally, chunk_flags, tally


class Coverage(NamedTuple):
    """How many chunks have been read, of the snapshot or of a diff."""

    snapshot: str
    total_chunks: int
    read_chunks: int
    complete_chunks: int
    covered_chunks: int
    semantic_coverage: float
    skipped_files: int
    unread: list[Chunk] | None  # if they were asked for: the chunks that were not read whole
    merge_base: str | None  # of a diff


class Measurement(NamedTuple):
    """The chunks in question, each with its flags."""

    chunks: list[Chunk]
    flags: dict[str, int]
    counts: Tally
    merge_base: str | None

    @property
    def unread(self) -> list[Chunk]:
        return [chunk for chunk in self.chunks if not self.flags[chunk.chunk_id] & COMPLETE]


def measure(
    workspace: Workspace, credits: Collection[Credit], ref: str | None, within: str = "."
) -> Measurement:
    """The chunks of a file or folder, or those of them that have changed since HEAD left `ref`."""
    snapshot = chunks.current(workspace.ledger)
    flags = chunk_flags({chunk.chunk_id: chunk.content_id for chunk in snapshot}, credits)
    snapshot = [chunk for chunk in snapshot if lies_in(chunk.path, within)]
    flags = {chunk.chunk_id: flags[chunk.chunk_id] for chunk in snapshot}
    if ref is None:
        return Measurement(snapshot, flags, tally(flags.values()), None)
    from auwai.coverage.diff import changes_since  # slow to load

    base, changed = changes_since(workspace.root, workspace.ledger, ref)
    # A teammate's older release may have shared no facts of new code, which is not its fault.
    flags = {chunk_id: flags[chunk_id] | FACT for chunk_id in changed if chunk_id in flags}
    counts = tally(flags.values()) if flags else Tally(0, 0, 0, 0, 1.0)
    return Measurement([c for c in snapshot if c.chunk_id in changed], flags, counts, base)


def coverage(
    workspace: Workspace, within: str, ref: str | None, *, of_team: bool, unread: int
) -> Coverage:
    """The team's coverage is as it was when last pulled. `unread` is the most chunks to list."""
    ledger = workspace.ledger
    with ledger.reading():
        found = measure(workspace, credit.every(ledger, of_team=of_team), ref, within)
        skipped = sum(lies_in(file.path, within) for file in files.skipped(ledger))
        left = found.unread[:unread] if unread else None
        return Coverage(workspace.snapshot, *found.counts, skipped, left, found.merge_base)
