"""From a file's bytes to its lines, or to the reason why it is left out."""

import codecs
import hashlib
import os
import re
from pathlib import Path

from auwai.indexing.notebooks import cell_sources

LARGEST_FILE = 8 * 1024 * 1024
LARGEST_NOTEBOOK = 64 * 1024 * 1024  # with its outputs, which are not indexed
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
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Skipped(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def read_bytes(path: str, location: str) -> bytes:
    if _SECRET_NAME.search(path):
        raise Skipped("secret")
    limit = LARGEST_NOTEBOOK if is_notebook(path) else LARGEST_FILE
    try:
        with Path(location).open("rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, limit) + 1)
    except OSError:
        raise Skipped("unreadable") from None
    if b"\0" in data and not data.startswith(_WIDE_MARKS):
        raise Skipped("binary")
    if len(data) > limit:
        raise Skipped("too_large")
    if data.startswith(_LFS_POINTER):
        raise Skipped("lfs_pointer")
    return data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def decode(data: bytes) -> str:
    """Without a byte order mark, and with LF line ends."""
    import logging

    from bs4 import UnicodeDammit  # slow to load, and most commands find no changed file

    logging.getLogger("bs4.dammit").disabled = True  # it warns of every empty file
    guess = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    return (guess.unicode_markup or "").replace("\r\n", "\n")


def lines_in(path: str, data: bytes) -> list[str]:
    text = decode(data)
    if text and is_notebook(path):
        try:
            text = cell_sources(text)
        except ValueError:
            raise Skipped("bad_notebook") from None
        if len(text) > LARGEST_FILE:
            raise Skipped("too_large")
    if "\0" in text:
        raise Skipped("binary")
    lines = text.removesuffix("\n").split("\n") if text else []
    may_be_long = max(map(len, lines), default=0) > LONGEST_LINE // 4
    if may_be_long and any(len(line.encode()) > LONGEST_LINE for line in lines):
        raise Skipped("minified")
    heading = lines if Path(path).suffix.lower() in _KEY_SUFFIXES else lines[:1]
    if any(_PRIVATE_KEY.fullmatch(line.strip()) for line in heading):
        raise Skipped("secret")
    return lines
