"""Reads a file's bytes, unless its name, its size or its kind rules it out."""

import codecs
import hashlib
import os
import re
from pathlib import Path

from auwai.parsing.decoding import LARGEST_FILE, Skipped
from auwai.parsing.notebooks import is_notebook

LARGEST_NOTEBOOK = 64 * 1024 * 1024  # with its outputs, which are not indexed

_SECRET_NAME = re.compile(
    r"""(?:^|/) (?: \.env (?:\.(?!(?:example|sample|template|dist)$)[^/]+)?
                  | (?!(?:example|sample|template)\.)[^/]+\.env
                  | \.netrc | \.pgpass | \.pypirc | id_(?:rsa|dsa|ecdsa|ed25519) ) $""",
    re.VERBOSE | re.IGNORECASE,
)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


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
