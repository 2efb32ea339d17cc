"""The findings and notes on the places that `impact` lists."""

from collections.abc import Sequence

from auwai.checkout.spans import Span
from auwai.findings.nearby import open_findings_near
from auwai.ledger import chunks, notes
from auwai.notes.excerpts import Size
from auwai.notes.nearby import notes_on, on_lines
from auwai.notes.note import LocatedNote, Note
from auwai.notes.offering import is_offered
from auwai.workspace import Workspace

_MOST_NOTES = 4
_BYTES_EACH = 300


def notes_within(work: Workspace, spans: Sequence[Span], room: int, size: Size) -> list[Note]:
    """Excerpts that fit `room` between them. Findings come first."""
    ledger = work.ledger
    near = [chunk for span in spans for chunk in chunks.overlapping(ledger, span)]
    found = [
        it.finding_id for it in open_findings_near(ledger, near) if any(map(it.touches, spans))
    ]
    findings = (LocatedNote(ledger, it) for each in found if (it := notes.get(ledger, each)))
    offered = [note for note in findings if is_offered(work, note)][:_MOST_NOTES]
    shown = []
    for note in offered + notes_on(work, spans, _MOST_NOTES):
        excerpt = on_lines(note, spans, size, min(room, _BYTES_EACH))
        if size(excerpt) <= room:
            shown.append(excerpt)
            room -= size(excerpt)
    return shown
