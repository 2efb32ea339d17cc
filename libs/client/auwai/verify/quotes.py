"""Whether quoted code is in the lines that were cited for it."""

import re

_NAME = re.compile(r"@?(?:[\w$]+(?:\.|::|#))*+(?P<last>[\w$]+)(?:\(\))?")
_ELLIPSIS = re.compile(r"(?:#|//) ?(?:\.\.\.|…)|\.\.\.|…")


def name_in(quote: str) -> str | None:
    """The name, if the quote does no more than mention one, as `Session.close()` does."""
    match = _NAME.fullmatch(quote.strip())
    return match["last"] if match else None


def squeezed(code: str) -> str:
    return "".join(code.split())


def is_held(quote: str, cited_lines: str, cited_files: str) -> bool:
    """Spacing is free, and an ellipsis stands for anything. `cited_lines` is squeezed.

    A name may be anywhere in the cited files, since a sentence about a line names the function
    around it too.
    """
    if name := name_in(quote):
        return name in cited_files
    return all(squeezed(part) in cited_lines for part in _ELLIPSIS.split(quote))
