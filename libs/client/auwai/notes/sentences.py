"""Edits to a note's text: cutting it into sentences, and bringing its line numbers up to date."""

import re
from collections.abc import Mapping, Sequence

from auwai.checkout.spans import Span

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z(\[\s])|\n\s*(?=[-*#\n])")
_LINES = re.compile(
    r"(?:(?P<path>(?<![\w./@+-])[\w./@+-]*+)(?P<sign>`?(?::|#L))|(?P<word>\b[Ll]ines? |(?<=\d), ?))"
    r"(?P<first>\d{1,9})(?:\s?(?:[-\u2013]|to)\s?L?(?P<last>\d{1,9}))?(?!\w)"
)


def sentences(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE_END.split(text) if each.strip()] or [text]


def renumbered(text: str, cited: Sequence[Span], moves: Mapping[Span, Span]) -> str:
    """`cited` has all that the text cites. A move that cannot be written in is added at the end."""
    left = dict(moves)

    def replace(found: re.Match[str]) -> str:
        lines = int(found["first"]), int(found["last"] or found["first"])
        typed = found["path"] or ""
        meant = [
            it for it in cited if it[1:] == lines and f"/{it.path}".endswith(typed.lstrip("."))
        ]
        if len(meant) != 1 or (new := moves.get(meant[0])) is None:
            return found[0]
        if new.path != meant[0].path and not typed:
            return found[0]
        left.pop(meant[0], None)
        path = typed if new.path == meant[0].path else new.path
        return f"{path}{found['sign'] or found['word']}{str(new).rpartition(':')[2]}"

    text = _LINES.sub(replace, text)
    return text + "".join(f" ({old} is now {new})" for old, new in left.items())
