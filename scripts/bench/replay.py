"""Whether notes follow their lines through a repository's real history.

Git's diffs say which lines survive each commit. Two ledgers are held to that: the writer's, which
sees every commit, and that of a teammate who clones the last and pulls.
"""

import os
import random
import re
from collections.abc import Iterator
from pathlib import Path

from auwai import Auwai, Note
from auwai.checkout.spans import Span
from scripts.bench.report import Figure
from scripts.demo import git
from scripts.service import running_service

_COMMITS, _NOTES, _LONGEST = 50, 300, 30
_HUNK = re.compile(r"(?m)^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")

Places = dict[str, Span]  # by note id


def _lines(root: Path, span: Span) -> list[str]:
    return (root / span.path).read_text().split("\n")[span.start_line - 1 : span.end_line]


def _write_notes(repo: Auwai) -> Places:
    """On runs of lines of any length, so that some cross from one chunk into the next."""
    chance, places = random.Random(0), {}
    for number, chunk in enumerate(chance.choices(repo.chunks(), k=_NOTES)):
        first = chance.randint(chunk.start_line, chunk.end_line)
        page = repo.read(f"{chunk.path}:{first}-{first + chance.randrange(_LONGEST)}", max_bytes=0)
        span = Span(chunk.path, first, page.chunks[-1].end_line)
        if note_id := repo.verify(f"It is so ({span}).", question=f"Question {number}").note_id:
            places[note_id] = span
    return places


def _surviving(root: Path, places: Places, before: str, after: str) -> Places:
    """The places whose lines no hunk touches, where they are after the commit."""
    diff = git(root, "diff", "--find-renames", "--unified=0", before, after).decode(
        errors="replace"
    )
    changes = {}
    for section in f"\n{diff}".split("\ndiff --git a/")[1:]:
        old, _, new = section.partition("\n")[0].partition(" b/")
        hunks = [(int(a), int(b or 1), int(c or 1)) for a, b, c in _HUNK.findall(section)]
        changes[old] = new, hunks
    survivors = {}
    for note_id, (path, first, last) in places.items():
        path, hunks = changes.get(path, (path, []))
        # A hunk that removes nothing lies after its line.
        above = [it for it in hunks if it[0] + max(it[1], 1) - 1 < first]
        below = [it for it in hunks if it[0] + (not it[1]) > last]
        if len(above) + len(below) == len(hunks):
            shift = sum(added - removed for _, removed, added in above)
            survivors[note_id] = Span(path, first + shift, last + shift)
    return survivors


def _figures(
    whose: str, repo: Auwai, texts: dict[str, list[str]], left: Places
) -> Iterator[Figure]:
    def is_right(note: Note) -> bool:
        return _lines(repo.root, note.citations[0].span) == texts[note.note_id]

    held = {it.note_id: it for it in repo.notes.list() if it.freshness in ("fresh", "moved")}
    detail = (
        f"{len(left)} of {len(texts)} survived; {len(held.keys() - left)} more were found again"
    )
    lost, wrong = len(left.keys() - held), sum(not is_right(note) for note in held.values())
    yield Figure(f"{whose}: notes lost, though their lines survived", lost, "", detail, at_most=0)
    yield Figure(f"{whose}: notes called fresh on other lines", wrong, at_most=0)


def measure(origin: Path, scratch: Path) -> Iterator[Figure]:
    log = git(origin, "rev-list", "--first-parent", f"--max-count={_COMMITS + 1}", "HEAD")
    first, *later = commits = log.decode().split()[::-1]
    for name in ("writer", "teammate"):
        git(
            scratch,
            "-c",
            "advice.detachedHead=false",
            "clone",
            "--quiet",
            str(origin.resolve()),
            name,
        )
    writer, teammate = (Auwai.open(scratch / name, author=name) for name in ("writer", "teammate"))
    git(writer.root, "checkout", "--quiet", first)
    left = _write_notes(writer)
    texts = {note_id: _lines(writer.root, span) for note_id, span in left.items()}
    with running_service(scratch, os.environ, 1, ["--allow-anonymous"]) as parts:
        for repo in (writer, teammate):
            repo.init(url=parts["gateway"].url, repo_id="replay")
            repo.sync(pull=True)
    for before, after in zip(commits, later, strict=False):
        git(writer.root, "checkout", "--quiet", after)
        writer.index()
        left = _surviving(writer.root, left, before, after)
    yield from _figures(f"After {len(later)} commits", writer, texts, left)
    yield from _figures("In a new clone", teammate, texts, left)
