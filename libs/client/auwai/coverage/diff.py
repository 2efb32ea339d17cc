"""Which chunks hold the lines that have changed since a branch left another.

Git compares bytes, and a notebook, or a file in UTF-16 or with CRLF, is indexed as other lines
than git sees. So both sides are put into their indexed form before git compares them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from auwai.checkout import git
from auwai.checkout.root import canonical
from auwai.checkout.spans import Span
from auwai.ledger import Ledger, chunks, files
from auwai.parsing.decoding import Skipped, lines_in

_HEADING = re.compile(
    rb"^(?:\+\+\+ new/(?P<file>\d+)$|@@ -\S+ \+(?P<first>\d+)(?:,(?P<count>\d+))? @@)", re.MULTILINE
)


class Changes(NamedTuple):
    """The chunks with changed lines, and the commit that they were compared with."""

    base: str  # the commit
    chunk_ids: set[str]


def changes_since(root: Path, ledger: Ledger, ref: str) -> Changes:
    """Committed or not, tracked or not. A file that was only renamed has none."""
    base = git.merge_base(root, ref)
    blobs = {canonical(path): blob for path, blob in git.blobs(root, base).items()}
    touched = set(map(canonical, git.changed_paths(root, base)))
    new = [path for path in files.file_ids(ledger) if path in touched or path not in blobs]
    old = [path for path in touched if path in blobs]
    paths = sorted({*old, *new})
    names = {path: str(number) for number, path in enumerate(paths)}  # which git need not quote
    with TemporaryDirectory() as folder:
        before, after = Path(folder, "old"), Path(folder, "new")
        before.mkdir()
        after.mkdir()
        for path, data in zip(old, git.contents(root, [blobs[p] for p in old]), strict=True):
            with suppress(Skipped):
                _write(before / names[path], lines_in(path, data).lines)
        for path in new:
            held = chunks.of_files(ledger, [path])
            _write(after / names[path], [line for c in held for line in chunks.lines_of(ledger, c)])
        patch = git.compare(Path(folder), before.name, after.name)
    spans = _changed_spans(patch, paths)
    return Changes(base, {c.chunk_id for span in spans for c in chunks.overlapping(ledger, span)})


def _write(file: Path, lines: list[str]) -> None:
    file.write_bytes("".join(f"{line}\n" for line in lines).encode())


def _changed_spans(patch: bytes, paths: list[str]) -> Iterator[Span]:
    """A deletion leaves no line of its own, so the lines on both sides of it stand for it."""
    path = ""
    for heading in _HEADING.finditer(patch):
        if heading["file"]:
            path = paths[int(heading["file"])]
        else:
            first, count = int(heading["first"]), int(heading["count"] or 1)
            yield Span(path, first, first + count - 1 if count else first + 1)
