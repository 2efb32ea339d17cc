"""`Auwai.notes`."""

from itertools import islice

from auwai.advice import Argument
from auwai.api.context import CallContext, PathLike, within
from auwai.arguments import list_limit, optional_choice, storable
from auwai.ledger import notes
from auwai.notes import authoring
from auwai.notes.listing import matching_notes
from auwai.notes.note import LocatedNote, Note, note_named
from auwai.notes.offering import hand_over
from auwai_protocol.terms import Freshness, NoteKind


class Notes:
    """The calls on notes: answers, facts, summaries and open findings, own and pulled.

    The start of an id will do wherever one is asked for.
    """

    def __init__(self, context: CallContext) -> None:
        self._context = context

    def list(
        self,
        *,
        kind: NoteKind | None = None,
        path: PathLike | None = None,
        freshness: Freshness | None = None,
        author: str | None = None,
        limit: int | None = None,
    ) -> list[Note]:
        """List notes, the newest first, each judged against the code as it is now."""
        kind, most = optional_choice("kind", kind, NoteKind), list_limit(limit)
        freshness = optional_choice("freshness", freshness, Freshness)
        author = None if author is None else storable(Argument("author"), author)
        with self._context.workspace(notes=True) as work:
            matching = matching_notes(work.ledger, kind, author, within(work, path), freshness)
            found = [note.whole() for note in islice(matching, most)]
            notes.give(work.ledger, work.session.name, (note.note_id for note in found))
            return found

    def show(self, note_id: str) -> Note:
        """Get a whole note. The session may then cite it."""
        with self._context.workspace(notes=True) as work:
            note = LocatedNote(work.ledger, note_named(work.ledger, note_id)).whole()
            hand_over(work, [note])
            return note

    def retract(self, note_id: str) -> Note:
        """Take back a note that was written in this checkout, from the team too."""
        with self._context.workspace() as work:
            return authoring.retract(work, note_id)

    def dispute(self, note_id: str, reason: str) -> Note:
        """Object to a note. It then shows the reason, and is no longer offered unasked."""
        with self._context.workspace(notes=True) as work:
            return authoring.dispute(work, note_id, reason)
