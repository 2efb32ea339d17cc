"""Text from files and teammates must not steer a terminal."""

import re

# Control codes but for tab and line feed, the marks that reorder text, and undecodable bytes.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\))")


def escaped(text: str) -> str:
    """With each unsafe character spelt as JSON would, so that a reader still sees it."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def stripped(text: str) -> str:
    return _UNSAFE.sub("", _ESCAPE_SEQUENCE.sub("", text))
