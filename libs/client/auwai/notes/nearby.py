"""The notes on some lines, for whoever is looking at them."""

from collections.abc import Sequence

from auwai.checkout.spans import Span
from auwai.findings.nearby import open_findings_near
from auwai.ledger import chunks, note_search, notes
from auwai.ledger.notes import Part
from auwai.notes.excerpts import Excerpts, Size
from auwai.notes.likeness import without_repeats
from auwai.notes.note import LocatedNote, Note
from auwai.notes.offering import is_offered, is_own
from auwai.parsing.fingerprints import opening
from auwai.workspace import Workspace

_CANDIDATES = 12  # for each span, since each has to be judged
_MOST_SPANS = 20
_MOST_FINDINGS, _MOST_OTHERS = 5, 2
_FINDING_BYTES, _OTHER_BYTES = 290, 420


def notes_on(workspace: Workspace, spans: Sequence[Span], most: int) -> list[LocatedNote]:
    """The best answers, facts and summaries on the lines, with near repeats left out."""
    ledger, note_ids = workspace.ledger, set[str]()
    for span in spans[:_MOST_SPANS]:
        contents = (chunk.content_id for chunk in chunks.overlapping(ledger, span))
        openings = {
            opening(line) for line in chunks.lines_at(ledger, span) if len(line.strip()) > 3
        }
        note_ids.update(note_search.perhaps_on(ledger, span, contents, openings, _CANDIDATES))
    located = (LocatedNote(ledger, note) for note in notes.by_ids(ledger, note_ids))
    touching = {
        note: sum(each.touches(spans) for each in note.citations)
        for note in located
        if is_offered(workspace, note)
    }
    ordered = sorted(
        filter(touching.get, touching),
        key=lambda note: (note.stored.kind == "summary", not note.holds, -touching[note]),
    )
    return without_repeats(ordered, most)


def on_lines(note: LocatedNote, spans: Sequence[Span], size: Size, room: int) -> Note:
    """A short excerpt, of the sentences that cite these lines."""

    def worth(part: Part) -> float:
        if any(span.path in part.text for span in spans) and note.stored.kind == "summary":
            return 1
        return sum(note.citations[place].touches(spans) for place in part.citations)

    return Excerpts(note, worth, size).within(room)


def news_on(workspace: Workspace, spans: Sequence[Span], size: Size) -> list[Note]:
    """What to show with a read: the gravest findings and the best other notes, each once."""
    ledger, session = workspace.ledger, workspace.session
    told = session.told()
    near = [chunk for span in spans for chunk in chunks.overlapping(ledger, span)]
    on_them = (it for it in open_findings_near(ledger, near) if any(map(it.touches, spans)))
    found = (notes.get(ledger, it.finding_id) for it in on_them if it.finding_id not in told)
    findings = (LocatedNote(ledger, note) for note in found if note)
    offered = [note for note in findings if is_offered(workspace, note)][:_MOST_FINDINGS]
    offered += [
        note
        for note in notes_on(workspace, spans, _MOST_OTHERS)
        if note.stored.note_id not in told and not is_own(workspace, note)
    ]
    rooms = (_FINDING_BYTES if note.stored.kind == "finding" else _OTHER_BYTES for note in offered)
    return [on_lines(note, spans, size, room) for note, room in zip(offered, rooms, strict=True)]
