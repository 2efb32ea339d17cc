"""Patterns as `.gitignore` has them. Import this late: pathspec is slow to load."""

import re
from collections.abc import Iterable

from pathspec import GitIgnoreSpec


def is_valid(glob: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([glob])
    except (ValueError, re.error):
        return False
    return True


def lenient_spec(globs: Iterable[str]) -> GitIgnoreSpec:
    """Like git, pass over a pattern that is malformed."""
    return GitIgnoreSpec.from_lines(filter(is_valid, globs))
