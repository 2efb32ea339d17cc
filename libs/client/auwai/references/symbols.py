"""Names as a caller types them, and lines as a result shows them."""

import re

_SYMBOL = re.compile(r"[\w$]+(?:(?:\.|::|#|->)[\w$]+)*[?!]?(?=(?:\(\))?$)")
_PREVIEW_CHARS = 160


def as_symbol(text: str) -> str | None:
    """The name, with dots between its parts, if the text is no more than one."""
    found = _SYMBOL.match(text.strip())
    return re.sub("::|#|->", ".", found[0]) if found else None


def preview(line: str) -> str:
    return line.strip()[:_PREVIEW_CHARS]
