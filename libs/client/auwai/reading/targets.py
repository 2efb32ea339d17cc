"""From what a user types (a chunk id, `PATH` or `PATH:A-B`) to lines of the snapshot."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from auwai.checkout import spellings
from auwai.errors import AuwaiError, BadInput, NotFound
from auwai.indexing.indexer import are_fresh
from auwai.ledger import chunks
from auwai.ledger.chunks import Chunk, Span
from auwai.workspace import Workspace

_WITH_LINES = re.compile(r"(?P<path>.+):(?P<first>\d{1,10})(?:-(?P<last>\d{1,10}))?", re.DOTALL)
_ID_PREFIX = re.compile(r"[0-9a-f]{4,32}")


def indexed_file(workspace: Workspace, typed: str) -> Span | None:
    found = (chunks.whole_file(workspace.ledger, p) for p in spellings(workspace.root, typed))
    return next(filter(None, found), None)


def resolve(workspace: Workspace, target: str, *, exact: bool = False) -> Span:
    """A range may run past the end of its file, unless it has to be `exact`."""
    if whole := indexed_file(workspace, target):
        if exact and not whole.end_line:
            raise NotFound(f"{whole.path} is empty")
        return whole
    if _ID_PREFIX.fullmatch(target.lower()):
        chunk = _chunk(workspace, target.lower())
        return Span(chunk.path, chunk.start_line, chunk.end_line)
    lines = _WITH_LINES.fullmatch(target)
    whole = indexed_file(workspace, lines["path"]) if lines else None
    if lines is None or whole is None:
        raise _not_indexed(workspace, lines["path"] if lines else target)
    first, last = int(lines["first"]), int(lines["last"] or lines["first"])
    if not 1 <= first <= last:
        raise BadInput(f"{target}: lines count from 1, and a range runs forward")
    if (last if exact else first) > whole.end_line:
        raise NotFound(f"{target}: {whole.path} has {whole.end_line} lines")
    return Span(whole.path, first, min(last, whole.end_line))


def refresh_for(workspace: Workspace, targets: Sequence[str]) -> None:
    """Refresh the index, unless the files that are asked for are in it and unchanged.

    So a read takes no longer in a large tree than in a small one.
    """
    root = workspace.root
    with suppress(AuwaiError):
        paths = {resolve(workspace, target).path for target in targets}
        # From a folder below the root, a name may also mean a file that is new there.
        typed = (target.rpartition(":")[0] or target for target in targets)
        paths |= {p for each in typed for p in spellings(root, each) if os.path.lexists(root / p)}
        if are_fresh(root, workspace.ledger, paths):
            return
    workspace.refresh()


def file_or_folder(workspace: Workspace, typed: str | None) -> str:
    """Its path from the root, which itself is `.`."""
    if typed is None:
        return "."
    indexed = "SELECT 1 FROM files WHERE file_id IS NOT NULL AND ({}) LIMIT 1"
    within = indexed.format("path = ?1 OR path > ?1 || '/' AND path < ?1 || '0'")
    for path in spellings(workspace.root, typed):
        if path == "." or workspace.ledger.column(within, path):
            return path
    raise _not_indexed(workspace, typed)


def _chunk(workspace: Workspace, prefix: str) -> Chunk:
    ledger, where, bounds = (
        workspace.ledger,
        "chunk_id >= ? AND chunk_id < ?",
        (prefix, prefix + "g"),
    )
    match chunks.current(ledger, where, *bounds):
        case [chunk]:
            return chunk
        case [_, *others]:
            raise BadInput(f"{len(others) + 1} chunk ids start with {prefix}; give more of it")
    for path in ledger.column(f"SELECT path FROM chunks WHERE {where}", *bounds):
        raise NotFound(f"chunk {prefix} of {path} has changed or gone; see `auwai chunks`")
    raise NotFound(f"no chunk or file is called {prefix}; see `auwai chunks`")


def _not_indexed(workspace: Workspace, typed: str) -> NotFound:
    paths = spellings(workspace.root, typed)
    if not paths:
        return NotFound(f"{typed} is outside the checkout {workspace.root}")
    for path in paths:
        for reason in workspace.ledger.column("SELECT skipped FROM files WHERE path = ?", path):
            return NotFound(f"{path} is not indexed: it is skipped as {reason}")
        if chunks.under(workspace.ledger, path):
            return NotFound(f"{typed} is a folder; name a file, or see `auwai chunks {typed}`")
    return NotFound(f"{typed}: no such file in the checkout, or git ignores it")
