"""The recipes for ids. Ledgers and services store their results, so a recipe never changes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

SLOTS = 256


def digest(*parts: object) -> str:
    """Hash `parts` to 32 hex digits. Each is prefixed by its length, so none runs into the next."""
    joined = ""
    for text in map(str, parts):
        joined += f"{len(text) if text.isascii() else len(text.encode())}:{text}"
    return hashlib.sha256(joined.encode()).hexdigest()[:32]


def chunk_id(path: str, text: str, repeat: int) -> str:
    return digest("chunk", path, text, repeat)


def content_id(text: str) -> str:
    return digest("content", text)


def fact_key(path: str, kind: str, name: str, discriminator: int | str) -> str:
    return digest("fact", path, kind, name, discriminator)


def path_key(repo_id: str, path: str) -> str:
    """Stands for a path in the service's indexes, for which one may be too long."""
    return digest("path", repo_id, path)


def fact_note_id(chunk_id: str, fact_key: str, author: str) -> str:
    """The id of an agent's fact as a note. A finding or a summary has its `finding_id`."""
    return digest("note", chunk_id, fact_key, author)


def anchor_id(chunk_id: str | None, path: str, *lines: object) -> str:
    """`lines` are the anchor's first and last, its chunk's start, and its hash of their text."""
    return digest("anchor", chunk_id, path, *lines)


def new_use_id(note_id: str, version: int) -> str:
    """In place of an anchor's id, for the placement of a use that a note says there is none of."""
    return digest("use", note_id, version)


def plan_id(
    repo_id: str, snapshot: str, pack: str, context_window: int, segments: Sequence[Sequence[str]]
) -> str:
    return digest("plan", repo_id, snapshot, pack, context_window, *map(" ".join, segments))


# A snapshot id is the root of a tree of hashes: files, then shards of files, then the whole.
# Snapshots that differ in one file share every other shard, so the service stores and checks a
# small change without touching the rest.


def file_id(path: str, chunk_ids: Iterable[str]) -> str:
    return digest("file", path, *chunk_ids)


def slot(path: str) -> int:
    """Which of a snapshot's shards holds `path`."""
    return hashlib.sha256(path.encode()).digest()[0]


def shard_id(file_ids: Iterable[str]) -> str:
    return digest("shard", *sorted(file_ids))


def snapshot_id_of_shards(shard_ids: Iterable[str]) -> str:
    return digest("snapshot", *sorted(shard_ids))


def snapshot_id(file_ids: Mapping[str, str]) -> str:
    """The id of the tree that has these file ids, by path."""
    shards = defaultdict(list)
    for path, file in file_ids.items():
        shards[slot(path)].append(file)
    return snapshot_id_of_shards(map(shard_id, shards.values()))


def token_key(token: bytes) -> str:
    """How an auth file names a token without holding it."""
    return "sha256:" + hashlib.sha256(token).hexdigest()
