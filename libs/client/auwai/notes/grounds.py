"""What has to change for a note to cease to hold, or to hold again."""

import re
from collections.abc import Iterable

from auwai.ledger import Ledger, grounds, notes
from auwai.ledger.grounds import Ground
from auwai.ledger.notes import StoredNote
from auwai.references.absence_claims import absences_in
from auwai_protocol.note_text import MOST_RELAYED, notes_named_in


def of_absences(text: str) -> set[Ground]:
    """A new use has the name in its file, unless it goes by another that a third file gives."""
    names = (name for absence in absences_in(text) for name in absence.names)
    words = grounds.of("word", (word for name in names for word in re.findall(r"\w+", name)))
    return words | grounds.TODAY if words else words


def of_notes(ledger: Ledger, prefixes: Iterable[str]) -> set[Ground]:
    """With those of the notes that they relay."""
    found, named = set[Ground](), list(prefixes)
    for at, prefix in enumerate(named):  # which grows meanwhile
        found |= grounds.of("note", [prefix])
        for note in notes.by_id_prefix(ledger, prefix).values() if at < MOST_RELAYED else ():
            found |= grounds.of("path", (cited.path for cited in note.citations))
            found.update(*(of_absences(part.text) for part in note.parts))
            named += [it for it in _relayed_by(note) if it not in named]
    return found


def _relayed_by(note: StoredNote) -> list[str]:
    return notes_named_in(" ".join(part.text for part in note.parts if part.status == "relayed"))
