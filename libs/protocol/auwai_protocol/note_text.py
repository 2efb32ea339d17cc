"""How the parts of a note read as one text, and which other notes they name."""

import re
from collections.abc import Iterable
from itertools import groupby

from auwai_protocol.terms import PartStatus

HIDDEN = "[code]"  # in place of source, which never leaves its machine
MOST_RELAYED = 50  # notes that are followed from one; any beyond count as lapsed

_NOTE_ID = r"[0-9a-f]{6,32}(?![\w-])"
# Outside brackets an id needs a digit, since words such as "facade" are hexadecimal too.
NOTE_REFERENCE = re.compile(
    rf"(?i)(?:[(\[,;] ?`?notes?[ :#`]+|\bnotes?[ :#`]+(?=[a-f]*\d))"
    rf"({_NOTE_ID}(?:`?(?:, ?| and )`?{_NOTE_ID})*)"
)


def notes_named_in(text: str) -> list[str]:
    listed = " ".join(NOTE_REFERENCE.findall(text)).lower()
    return list(dict.fromkeys(re.findall(_NOTE_ID, listed)))


def joined(parts: Iterable[tuple[str, PartStatus]]) -> str:
    """Each run of sentences that their author did not verify is marked."""
    runs = groupby(parts, key=lambda part: part[1] if part[1] in ("uncited", "relayed") else None)
    texts = ((mark, " ".join(text for text, _ in run)) for mark, run in runs)
    return " ".join(f"[{mark}: {text}]" if mark else text for mark, text in texts)
