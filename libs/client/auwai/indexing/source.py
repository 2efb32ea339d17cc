"""From a file's bytes to its lines, or to the reason why it is left out."""

import codecs
import logging
import re
from pathlib import Path

LARGEST_FILE = 8 * 1024 * 1024
LONGEST_LINE = 16 * 1024

_SECRET_NAME = re.compile(
    r"""(?:^|/) (?: \.env (?:\.(?!(?:example|sample|template|dist)$)[^/]+)?
                  | (?!(?:example|sample|template)\.)[^/]+\.env
                  | \.netrc | \.pgpass | \.pypirc | id_(?:rsa|dsa|ecdsa|ed25519) ) $""",
    re.VERBOSE | re.IGNORECASE,
)
_KEY_SUFFIXES = ("", ".pem", ".key", ".p8", ".asc", ".txt")
_PRIVATE_KEY = re.compile(r"-----BEGIN[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?-----")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

logging.getLogger("bs4.dammit").disabled = True  # it warns of every empty file


class Skipped(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def read_bytes(path: str, location: str) -> bytes:
    if _SECRET_NAME.search(path):
        raise Skipped("secret")
    try:
        with Path(location).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError:
        raise Skipped("unreadable") from None
    if b"\0" in data and not data.startswith(_WIDE_MARKS):
        raise Skipped("binary")
    if len(data) > LARGEST_FILE:
        raise Skipped("too_large")
    return data


def decode(data: bytes) -> str:
    """Without a byte order mark, and with LF line ends."""
    from bs4 import UnicodeDammit  # slow to load, and most commands find no changed file

    guess = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    return (guess.unicode_markup or "").replace("\r\n", "\n")


def lines_in(path: str, data: bytes) -> list[str]:
    text = decode(data)
    if "\0" in text:
        raise Skipped("binary")
    lines = text.removesuffix("\n").split("\n") if text else []
    if any(len(line.encode()) > LONGEST_LINE for line in lines if len(line) > LONGEST_LINE // 4):
        raise Skipped("minified")
    heading = lines if Path(path).suffix.lower() in _KEY_SUFFIXES else lines[:1]
    if any(_PRIVATE_KEY.fullmatch(line.strip()) for line in heading):
        raise Skipped("secret")
    return lines
