"""From a file's bytes to its lines, or to the reason why it is left out."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from auwai.parsing.notebooks import cell_sources, is_notebook

LARGEST_FILE = 8 * 1024 * 1024
LONGEST_LINE = 16 * 1024

_KEY_SUFFIXES = ("", ".pem", ".key", ".p8", ".asc", ".txt")
_PRIVATE_KEY = re.compile(r"-----BEGIN[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?-----")


class Skipped(Exception):
    """A file is left out of the index."""

    def __init__(self, reason: str, notice: str | None = None) -> None:
        self.reason, self.notice = reason, notice


class Decoded(NamedTuple):
    """Text without a byte order mark, and with LF for each CRLF."""

    text: str
    notice: str | None  # if it was not Unicode


class Lines(NamedTuple):
    """A file's lines, as they are indexed."""

    lines: list[str]
    notice: str | None  # why they may not be what their author sees


def decode(data: bytes) -> Decoded:
    import logging

    from bs4 import UnicodeDammit  # slow to load, and most commands find no changed file

    logging.getLogger("bs4.dammit").disabled = True  # it warns of every empty file
    guess = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    encoding = guess.original_encoding or "utf-8"
    notice = f"it is not UTF-8 and was read as {encoding}, so some characters may be wrong"
    text = (guess.unicode_markup or "").replace("\r\n", "\n")
    return Decoded(text, None if encoding.startswith("utf-") else notice)


def lines_in(path: str, data: bytes) -> Lines:
    text, notice = decode(data)
    if text and is_notebook(path):
        try:
            text = cell_sources(text)
        except ValueError:
            raise Skipped("bad_notebook") from None
        if len(text) > LARGEST_FILE:
            raise Skipped("too_large")
    if "\0" in text:
        raise Skipped("binary")
    if "\r" in text:
        lone = "it has carriage returns (CR) with no line feed, and those end no line here"
        notice = f"{notice}; {lone}" if notice else lone
    lines = text.removesuffix("\n").split("\n") if text else []
    may_be_long = max(map(len, lines), default=0) > LONGEST_LINE // 4
    if may_be_long and any(len(line.encode()) > LONGEST_LINE for line in lines):
        raise Skipped("minified", notice)
    heading = lines if PurePosixPath(path).suffix.lower() in _KEY_SUFFIXES else lines[:1]
    if any(_PRIVATE_KEY.fullmatch(line.strip()) for line in heading):
        raise Skipped("secret")
    return Lines(lines, notice)
