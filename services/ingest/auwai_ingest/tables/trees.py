"""Snapshots, their files and chunks, and the branches and plans that name them."""

from typing import NamedTuple

from auwai_adapters.database import Table
from auwai_protocol import ids

MAINLINE = ""  # the key of the default branch, whose name a local branch may have too


class SnapshotRow(NamedTuple):
    """A published snapshot, and where it came from in git."""

    repo_id: str
    snapshot: str
    serial_no: int
    chunker_version: int
    git_commit: str | None
    committed_at: int
    branch: str | None
    dirty: int
    default_branch: int
    author: str
    principal: str
    published_at: int


class BranchRow(NamedTuple):
    """A branch's latest snapshot, and what tells whether another is later."""

    repo_id: str
    branch_key: str
    serial_no: int
    name: str
    snapshot: str
    chunker_version: int
    git_commit: str | None
    committed_at: int
    ancestors: str  # with spaces between them
    depth: int | None
    dirty: int
    standing: int
    author: str
    principal: str
    updated_at: int

    def is_hidden_by(self, mainline: "list[BranchRow]") -> bool:
        return self.branch_key != MAINLINE and any(row.name == self.name for row in mainline)


def branch_key(name: str) -> str:
    return ids.digest("branch", name)


class SnapshotPartRow(NamedTuple):
    """One part of a snapshot's upload, kept until the others arrive."""

    repo_id: str
    upload: str
    part: int
    file_ids: str  # a JSON object by path, with null for a removed file
    received_at: int


class ShardRow(NamedTuple):
    """The shard that fills one slot of a snapshot."""

    repo_id: str
    snapshot: str
    slot: int
    shard_id: str


class ShardFileRow(NamedTuple):
    """One file of a shard."""

    repo_id: str
    shard_id: str
    file_id: str
    path: str


class FileChunkRow(NamedTuple):
    """One chunk of one version of a file."""

    repo_id: str
    file_id: str
    chunk_id: str
    slot: int
    content_id: str
    start_line: int
    end_line: int
    tokens: int


class OtherCutRow(NamedTuple):
    """Where a chunk of another chunker version lies in one version of a file."""

    repo_id: str
    file_id: str
    chunk_id: str
    slot: int
    start_line: int
    end_line: int


class OverlapRow(NamedTuple):
    """One source of an `Overlap`."""

    repo_id: str
    overlap_id: str
    source_id: str
    is_inside: int
    chunk_id: str
    content_id: str


class PlanRow(NamedTuple):
    """The outline of a plan."""

    repo_id: str
    plan_id: str
    serial_no: int
    pack: str
    context_window: int
    chunker_version: int
    segments: int
    chunks: int
    tokens: int
    snapshot: str
    author: str
    principal: str
    created_at: int


SNAPSHOTS = Table("snapshots", SnapshotRow, ["repo_id", "snapshot"])
BRANCHES = Table("branches", BranchRow, ["repo_id", "branch_key"])
SNAPSHOT_PARTS = Table("snapshot_parts", SnapshotPartRow, ["repo_id", "upload", "part"])
SNAPSHOT_SHARDS = Table("snapshot_shards", ShardRow, ["repo_id", "snapshot", "slot"])
SHARD_FILES = Table("shard_files", ShardFileRow, ["repo_id", "shard_id", "file_id"])
FILE_CHUNKS = Table("file_chunks", FileChunkRow, ["repo_id", "file_id", "chunk_id"])
OTHER_CUTS = Table("other_cuts", OtherCutRow, ["repo_id", "chunk_id", "file_id"])
OVERLAPS = Table("chunk_overlaps", OverlapRow, ["repo_id", "overlap_id", "source_id"])
PLANS = Table("plans", PlanRow, ["repo_id", "plan_id"])
