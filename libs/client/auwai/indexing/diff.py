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
    r"^(?:\+\+\+ new/(?P<file>\d+)$|rename from old/(?P<renamed>\d+)$"
    r"|@@ -\S+ \+(?P<first>\d+)(?:,(?P<count>\d+))? @@.*\n(?P<removed>(?:-.*\n)*))",
    re.MULTILINE,
)


class Hunk(NamedTuple):
    """Some lines that were added, in place of some that were removed. It may lack either."""

    path: str
    start_line: int  # of the added lines, or else of the line that now follows the removed ones
    added: int
    removed: list[str]

    @property
    def span(self) -> Span:
        """A deletion leaves no line of its own, so the lines on both sides of it stand for it."""
        first = self.start_line - (not self.added)
        return Span(self.path, first, self.start_line + max(self.added - 1, 0))


class Diff(NamedTuple):
    """How the index differs from a commit."""

    base: str  # the commit
    hunks: list[Hunk]
    old_texts: dict[str, bytes]  # of the commit's files that have changed or gone, or may have
    new_paths: list[str]  # of the files that have changed or come, or may have
    deleted: list[str]
    skipped: list[str]  # the tracked files that have changed or come, and are not indexed

    @property
    def changed(self) -> list[Span]:
        return [hunk.span for hunk in self.hunks]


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
        patch = git.compare(Path(folder), before.name, after.name).decode(errors="replace")
    headings = list(_HEADING.finditer(patch))
    unindexed = touched.intersection(file.path for file in files.skipped(ledger))
    renamed = {paths[int(each["renamed"])] for each in headings if each["renamed"]}
    deleted = sorted(set(old).difference(new, renamed, unindexed))
    skipped = sorted(it for it in unindexed if not _still_holds(root / it, old_texts.get(it)))
    return Diff(base, list(_hunks(headings, paths)), old_texts, new, deleted, skipped)


def _still_holds(file: Path, old: bytes | None) -> bool:
    """Git also lists a file of which only the times have changed."""
    with suppress(OSError):
        is_alike = old is not None and file.is_file() and file.stat().st_size == len(old)
        return is_alike and file.read_bytes() == old
    return False


def _write(file: Path, lines: list[str]) -> None:
    file.write_bytes("".join(f"{line}\n" for line in lines).encode())


def _hunks(headings: list[re.Match[str]], paths: list[str]) -> Iterator[Hunk]:
    path = ""
    for heading in headings:
        if heading["file"]:
            path = paths[int(heading["file"])]
        elif heading["first"]:
            first, added = int(heading["first"]), int(heading["count"] or 1)
            removed = [line[1:] for line in heading["removed"].split("\n")[:-1]]
            yield Hunk(path, first + (not added), added, removed)
