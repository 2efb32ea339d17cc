"""Where a checkout is, and what its files are called."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

from auwai.errors import NotFound

HOME = ".auwai"


def find_root(given: Path | None) -> Path:
    """The folder that was given, or else the checkout around the working folder."""
    return existing_folder(given) if given else checkout_around(Path.cwd()) or Path.cwd()


def existing_folder(given: Path) -> Path:
    if not given.is_dir():
        raise NotFound(f"{given}: no such folder")
    return given.resolve()


def checkout_around(folder: Path) -> Path | None:
    marked = (f for f in (folder, *folder.parents) if (f / ".git").exists() or (f / HOME).is_dir())
    return next(marked, None)


def make_home(root: Path) -> Path:
    home = root / HOME
    if not (home / ".gitignore").exists():
        home.mkdir(exist_ok=True)
        (home / ".gitignore").write_text("*\n")
    return home


def canonical(path: str) -> str:
    """macOS decomposes accents in file names and Linux does not; ids must not differ."""
    return unicodedata.normalize("NFC", path)


def spellings(root: Path, folder: Path, typed: str) -> list[str]:
    """The paths in the checkout that `typed` may mean: from `folder`, then the root."""
    found = []
    for text in dict.fromkeys([typed, typed.replace("\\", "/")]):
        for base in dict.fromkeys([folder, root]):
            plain = real = Path(os.path.normpath(base / text))
            with suppress(ValueError):  # a NUL, or a character that the locale has no bytes for
                real = Path(os.path.realpath(plain.parent), plain.name)
            for path in (plain, real):
                if path.is_relative_to(root):
                    found.append(canonical(path.relative_to(root).as_posix()))
    return list(dict.fromkeys(found))


def as_typed(root: Path, folder: Path, path: str) -> str:
    """How to name `path` in a call that is made from `folder`."""
    if folder.is_relative_to(root):
        path = os.path.relpath(root / path, folder)
    return f"./{path}" if path.startswith("-") else path
