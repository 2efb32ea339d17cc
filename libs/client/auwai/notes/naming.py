"""How a sentence names a note: `[note ID]`, `(a.py:3, note ID)` and the like."""

import re

ID_CHARS = 8  # that are shown

_NOTE_ID = r"[0-9a-f]{6,32}(?![\w-])"
# Outside brackets an id needs a digit, since words such as "facade" are hexadecimal too.
NOTE_REFERENCE = re.compile(
    rf"(?i)(?:[(\[,;] ?`?notes?[ :#`]+|\bnotes?[ :#`]+(?=[a-f]*\d))"
    rf"({_NOTE_ID}(?:`?(?:, ?| and )`?{_NOTE_ID})*)"
)


def notes_named_in(text: str) -> list[str]:
    listed = " ".join(NOTE_REFERENCE.findall(text)).lower()
    return list(dict.fromkeys(re.findall(_NOTE_ID, listed)))


def without_notes(text: str) -> str:
    """With spaces for each reference to a note, whose id is no chunk's."""
    return NOTE_REFERENCE.sub(lambda found: " " * len(found[0]), text)
