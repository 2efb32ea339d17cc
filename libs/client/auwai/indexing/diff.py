"""The lines that have changed since a branch left another.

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


class Diff(NamedTuple):
    """How the index differs from a commit."""

    base: str  # the commit
    changed: list[Span]
    old_texts: dict[str, bytes]  # of the commit's files that have changed or gone, or may have
    new_paths: list[str]  # of the files that have changed or come, or may have


def diff_since(root: Path, ledger: Ledger, ref: str) -> Diff:
    """Committed or not, tracked or not. A file that was only renamed has none."""
    base = git.merge_base(root, ref)
    blobs = {canonical(path): blob for path, blob in git.blobs(root, base).items()}
    touched = set(map(canonical, git.changed_paths(root, base)))
    new = [path for path in files.file_ids(ledger) if path in touched or path not in blobs]
    old = [path for path in touched if path in blobs]
    paths = sorted({*old, *new})
    names = {path: str(number) for number, path in enumerate(paths)}  # which git need not quote
    old_texts = dict(zip(old, git.contents(root, [blobs[path] for path in old]), strict=True))
    with TemporaryDirectory() as folder:
        before, after = Path(folder, "old"), Path(folder, "new")
        before.mkdir()
        after.mkdir()
        for path, data in old_texts.items():
            with suppress(Skipped):
                _write(before / names[path], lines_in(path, data).lines)
        for path in new:
            (after / names[path]).write_bytes(chunks.text_of(ledger, path).encode())
        patch = git.compare(Path(folder), before.name, after.name)
    return Diff(base, list(_changed_spans(patch, paths)), old_texts, new)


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
