"""The chunks that chunker version 1 makes of the snapshot's files, where it cuts them otherwise."""

from collections import defaultdict
from collections.abc import Iterable

from auwai.checkout.spans import Chunk
from auwai.ledger import chunks
from auwai.ledger.connection import IN_LIST, Ledger, as_list


def replace(ledger: Ledger, paths: str, former: Iterable[Chunk]) -> None:
    """`paths` is a JSON list of the files that `former` speaks for."""
    ledger.run(f"DELETE FROM former_chunks WHERE path {IN_LIST}", paths)
    columns = ", ".join(Chunk._fields)
    ledger.run_many(f"INSERT INTO former_chunks ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", former)


def by_path(ledger: Ledger, paths: Iterable[str] | None = None) -> dict[str, list[Chunk]]:
    where, values = ("1", []) if paths is None else (f"path {IN_LIST}", [as_list(paths)])
    found = defaultdict(list)
    clauses = f"FROM former_chunks WHERE {where} ORDER BY path, start_line"
    for chunk in ledger.select(Chunk, clauses, *values):
        found[chunk.path].append(chunk)
    return dict(found)


def by_id(ledger: Ledger, chunk_ids: Iterable[str]) -> dict[str, Chunk]:
    clauses = f"FROM former_chunks WHERE chunk_id {IN_LIST}"
    return {chunk.chunk_id: chunk for chunk in ledger.select(Chunk, clauses, as_list(chunk_ids))}


def as_cut_now(ledger: Ledger, chunk_ids: list[str]) -> list[str] | None:
    """The snapshot's chunks that hold the lines of these. None if one is of neither cut."""
    present, former = chunks.by_id(ledger, chunk_ids), by_id(ledger, chunk_ids)
    found = []
    for chunk_id in chunk_ids:
        if chunk_id in present:
            found.append(chunk_id)
        elif chunk_id in former:
            found += [it.chunk_id for it in chunks.overlapping(ledger, former[chunk_id].span)]
        else:
            return None
    return list(dict.fromkeys(found))


def were_cut_so(ledger: Ledger, chunk_ids: list[str]) -> bool:
    """Whether version 1 has all of these chunks of the snapshot too."""
    held = chunks.by_id(ledger, chunk_ids).values()
    recut, kept = by_path(ledger, {it.path for it in held}), by_id(ledger, chunk_ids)
    return all(chunk.path not in recut or chunk.chunk_id in kept for chunk in held)
