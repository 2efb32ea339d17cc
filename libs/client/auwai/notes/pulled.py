"""Takes a teammate's note into the ledger."""

from auwai.ledger import Ledger, chunks, facts, findings, notes
from auwai.ledger.notes import StoredNote
from auwai.notes.citations import anchor_of
from auwai.notes.quotes import CitedText


def receive(ledger: Ledger, note_id: str, note: StoredNote | None) -> None:
    """This ledger's own notes come back too, and stay as they were written unless retracted."""
    held = notes.get(ledger, note_id)
    if held and held.principal is None:
        if note and note.retracted and note.version >= held.version and not held.retracted:
            if held.kind == "fact":  # its own principal has retracted it, at the service
                facts.remove(ledger, held)
            notes.save(ledger, note._replace(principal=None, session=held.session))
        return
    if note is None:
        if held and held.version:
            notes.forget(ledger, note_id)
        return
    finding = findings.get(ledger, note_id)
    if finding and (note.kind, note.principal) != ("summary", finding.principal):
        return  # nobody may take the place of another's finding
    present = chunks.by_id(ledger, filter(None, (cited.chunk_id for cited in note.citations)))
    spans = [
        anchor_of(it).span_in(present[it.chunk_id]) if it.chunk_id in present else None
        for it in note.citations
    ]
    cited = CitedText(ledger, spans)
    notes.save(ledger, note, " ".join(map(cited.restored, note.parts)))
    if finding:  # a ledger of an earlier release pulled it as a plain finding
        findings.store(ledger, finding._replace(kind="summary"))
