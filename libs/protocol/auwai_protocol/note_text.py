"""How the parts of a note read as one text, in a ledger and at the service."""

from collections.abc import Iterable
from itertools import groupby

from auwai_protocol.terms import PartStatus

HIDDEN = "[code]"  # in place of source, which never leaves its machine


def joined(parts: Iterable[tuple[str, PartStatus]]) -> str:
    """Each run of sentences that their author did not verify is marked."""
    runs = groupby(parts, key=lambda part: part[1] if part[1] in ("uncited", "relayed") else None)
    texts = ((mark, " ".join(text for text, _ in run)) for mark, run in runs)
    return " ".join(f"[{mark}: {text}]" if mark else text for mark, text in texts)
