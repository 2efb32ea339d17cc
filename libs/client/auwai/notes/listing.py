"""Listing notes."""

from collections.abc import Iterator

from auwai.checkout.spans import lies_in
from auwai.ledger import Ledger, notes
from auwai.notes.note import LocatedNote
from auwai_protocol.slices import slices
from auwai_protocol.terms import Freshness, NoteKind

_NOTES_PER_QUERY = 100


def matching_notes(
    ledger: Ledger,
    kind: NoteKind | None,
    author: str | None,
    within: str,
    freshness: Freshness | None,
) -> Iterator[LocatedNote]:
    """The newest first. Each is judged only when it is asked for."""
    for note_ids in slices(notes.ids_matching(ledger, kind, author), _NOTES_PER_QUERY):
        for stored in notes.by_ids(ledger, note_ids):
            note = LocatedNote(ledger, stored)
            is_there = within == "." or any(lies_in(it.path, within) for it in note.citations)
            if is_there and not note.is_fixed_here and freshness in (None, note.shown_freshness):
                yield note
