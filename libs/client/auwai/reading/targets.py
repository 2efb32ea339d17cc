"""From what a user types (a chunk id, `PATH`, `PATH:A-B`, a name or a note) to lines."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from auwai.advice import Step
from auwai.arguments import by_prefix
from auwai.checkout.spans import Chunk, Span
from auwai.errors import Ambiguous, AuwaiError, BadInput, NotFound
from auwai.indexing.indexer import are_fresh
from auwai.ledger import chunks, files
from auwai.ledger.files import Notice
from auwai.workspace import Workspace

_WITH_LINES = re.compile(r"(?P<path>.+):(?P<first>\d{1,10})(?:-(?P<last>\d{1,10}))?", re.DOTALL)
_ID_PREFIX = re.compile(r"[0-9a-f]{4,32}")


def _indexed_file(workspace: Workspace, typed: str) -> Span | None:
    found = (chunks.whole_file(workspace.ledger, p) for p in workspace.spellings(typed))
    return next(filter(None, found), None)


def resolve(workspace: Workspace, target: str, *, exact: bool = False) -> Span:
    """A range may run past the end of its file, unless it has to be `exact`."""
    if whole := _indexed_file(workspace, target):
        if exact and not whole.end_line:
            raise NotFound(f"{whole.path} is empty")
        return whole
    if _ID_PREFIX.fullmatch(target.lower()):
        return _chunk(workspace, target.lower()).span
    lines = _WITH_LINES.fullmatch(target)
    whole = _indexed_file(workspace, lines["path"]) if lines else None
    if lines is None or whole is None:
        raise _not_indexed(workspace, lines["path"] if lines else target)
    first, last = int(lines["first"]), int(lines["last"] or lines["first"])
    if not 1 <= first <= last:
        raise BadInput(f"{target}: lines count from 1, and a range runs forward")
    if (last if exact else first) > whole.end_line:
        raise NotFound(f"{target}: {whole.path} has {whole.end_line} lines")
    return Span(whole.path, first, min(last, whole.end_line))


def lines_to_read(workspace: Workspace, targets: Sequence[str]) -> tuple[list[Span], list[Notice]]:
    """A read also takes `note:ID` and a definition's name. A file or a chunk goes before either.

    Nobody can know that a name has namesakes, so one does not spoil the other targets. Nor does a
    wrong name beside a right one. Beside paths alone it may be a missing file, which is an error.
    """
    spans, failed, has_name = list[Span](), dict[str, Ambiguous | NotFound](), False
    for target in targets:
        try:
            spans.append(resolve(workspace, target))
        except NotFound as no_file:
            from auwai.reading.named import may_be_name, named_lines

            try:
                if not (named := named_lines(workspace, target)):
                    raise no_file
                spans, has_name = spans + named, True
            except (Ambiguous, NotFound) as error:
                if not may_be_name(target):
                    raise
                failed[target] = error
    unread = []
    for target, failure in failed.items():
        is_wrong = isinstance(failure, NotFound)
        if not (has_name if is_wrong else spans):
            raise failure
        cause = "the index has no such file or definition" if is_wrong else failure
        unread.append(Notice(target, f"not read, since {cause}"))
    return list(dict.fromkeys(spans)), unread


def refresh_for(workspace: Workspace, targets: Sequence[str]) -> None:
    """Refresh the index, unless the files that are asked for are in it and unchanged.

    So a read takes no longer in a large tree than in a small one.
    """
    root = workspace.root
    with suppress(AuwaiError):
        paths = {resolve(workspace, target).path for target in targets}
        # From a folder below the root, a name may also mean a file that is new there.
        typed = (target.rpartition(":")[0] or target for target in targets)
        meant = (path for each in typed for path in workspace.spellings(each))
        paths |= {path for path in meant if os.path.lexists(root / path)}
        if are_fresh(root, workspace.ledger, paths):
            return
    workspace.refresh()


def file_or_folder(workspace: Workspace, typed: str) -> str:
    """Its path from the root, which itself is `.`."""
    for path in workspace.spellings(typed):
        if path == "." or files.has_indexed(workspace.ledger, path):
            return path
    raise _not_indexed(workspace, typed)


def _chunk(workspace: Workspace, prefix: str) -> Chunk:
    known = chunks.by_id_prefix(workspace.ledger, prefix)
    if chunk := by_prefix("chunk", prefix, chunks.by_id(workspace.ledger, known)):
        return chunk
    for old in known.values():
        raise NotFound(f"chunk {prefix} of {old.path} has changed or gone; see ", Step.of("chunks"))
    raise NotFound(f"no chunk or file is called {prefix}; see ", Step.of("chunks"))


def _not_indexed(workspace: Workspace, typed: str) -> NotFound:
    paths = workspace.spellings(typed)
    if not paths:
        return NotFound(f"{typed} is outside the checkout {workspace.root}")
    for path in paths:
        if file := files.get(workspace.ledger, path):
            cause = f"; {file.notice}" if file.notice else ""
            return NotFound(f"{path} is not indexed: it is skipped as {file.skipped}{cause}")
        if path == "." or files.has_indexed(workspace.ledger, path):
            return NotFound(f"{typed} is a folder; name a file, or see ", Step.of("chunks", typed))
    return NotFound(f"{typed}: no such file in the checkout, or git ignores it")
