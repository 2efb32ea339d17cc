"""How a sentence names a note: `[note ID]`, `(a.py:3, note ID)` and the like."""

from auwai_protocol.note_text import NOTE_REFERENCE

ID_CHARS = 8  # that are shown


def without_notes(text: str) -> str:
    """With spaces for each reference to a note, whose id is no chunk's."""
    return NOTE_REFERENCE.sub(lambda found: " " * len(found[0]), text)
