"""Which notes a session may be shown unasked, and the record that it has been."""

from collections.abc import Collection

from auwai.ledger import notes, team
from auwai.notes.note import LocatedNote, Note
from auwai.workspace import Workspace
from auwai_protocol.freshness import LOST


def is_allowed(workspace: Workspace, note: LocatedNote) -> bool:
    """Whether the config lets this checkout's agents have the note. A copy has two sources."""
    stored = note.stored
    restorer = stored.principal and team.restorer_of(workspace.ledger, stored.note_id)
    sources = stored.principal, restorer
    offers = (workspace.config.notes.offers(stored.author, each) for each in sources)
    return all(offers) and not note.is_fixed_here


def is_offered(workspace: Workspace, note: LocatedNote) -> bool:
    return is_allowed(workspace, note) and not note.disputes and note.freshness not in LOST


def is_own(workspace: Workspace, note: LocatedNote) -> bool:
    """Whether this very session wrote it. Unrelated tasks share the session `default`."""
    return note.stored.session == workspace.session.name != "default"


def hand_over(workspace: Workspace, shown: Collection[Note]) -> list[Note]:
    """Record that the session has these notes, so that it may relay them, and is not told again.

    Returns those that were news. Hooks run side by side, and another may just have told of one.
    """
    if not (note_ids := [note.note_id for note in shown]):
        return []
    notes.give(workspace.ledger, workspace.session.name, note_ids)
    news = workspace.session.tell(note_ids, len(note_ids))
    return [note for note in shown if note.note_id in news]
