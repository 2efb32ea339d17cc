"""The open findings and the notes that a change touches or outdates."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from auwai.checkout.spans import Span
from auwai.indexing.diff import Diff
from auwai.ledger import findings, note_search, notes
from auwai.notes.excerpts import Size
from auwai.notes.nearby import on_lines
from auwai.notes.note import LocatedNote, Note
from auwai.notes.offering import is_allowed
from auwai.parsing.decoding import Skipped, lines_in
from auwai.parsing.fingerprints import lines_hash, opening
from auwai.workspace import Workspace
from auwai_protocol.freshness import Cited
from auwai_protocol.terms import gravest_first

_MOST_NOTES = 12
_BYTES_EACH = 300


def notes_on_change(
    work: Workspace, diff: Diff, definitions: Sequence[Span], size: Size
) -> tuple[list[Note], int]:
    """Excerpts, and how many more there are. Findings come first, and then what is outdated."""
    ledger, changed = work.ledger, diff.changed
    spans = [*changed, *definitions]

    @cache
    def old_lines(path: str) -> list[str]:
        with suppress(Skipped, KeyError):
            return lines_in(path, diff.old_texts[path]).lines
        return []

    def is_concerned(note: LocatedNote) -> bool:
        return any(
            now.touches(spans)
            if now.holds
            else now.touches(changed)
            or (not then.lines_hash and then.path in diff.deleted)
            or _is_among(then, old_lines(then.path))
            for then, now in zip(note.stored.citations, note.citations, strict=True)
        )

    ranked = []
    paths = {*diff.old_texts, *diff.new_paths}
    for stored in notes.by_ids(ledger, note_search.citing_files(ledger, paths)):
        finding = findings.get(ledger, stored.note_id) if stored.kind == "finding" else None
        if finding and finding.status != "open" and not finding.with_fix:
            continue
        note = LocatedNote(ledger, stored)
        if is_allowed(work, note) and not note.disputes and is_concerned(note):
            gravity = gravest_first(finding.severity if finding else "info")
            ranked.append(((not finding, gravity, stored.kind == "summary", note.holds), note))
    ranked.sort(key=lambda pair: pair[0])
    shown = [on_lines(note, spans, size, _BYTES_EACH) for _, note in ranked[:_MOST_NOTES]]
    return shown, len(ranked) - len(shown)


def _is_among(cited: Cited, lines: list[str]) -> bool:
    """Whether the base had the cited lines. If not, an earlier change outdated them."""
    if not cited.lines_hash:
        return False
    length = (cited.end_line or 0) - (cited.start_line or 0) + 1
    starts = (at for at, line in enumerate(lines) if cited.lines_hash.startswith(opening(line)))
    return any(lines_hash(lines[at : at + length]) == cited.lines_hash for at in starts)
