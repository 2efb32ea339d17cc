"""Which files a checkout has, by git's rules, and whether each may have changed."""

import os
import stat
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auwai import git
from auwai.checkout import HOME, canonical
from auwai_protocol import limits

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# A file written this recently may be written again without its times changing.
_RACY_NANOSECONDS = 2 * 10**9


class Listed(NamedTuple):
    location: str  # to open
    stamp: str  # differs once the file has changed; empty if that cannot be told
    skipped: str | None


def list_files(root: Path) -> dict[str, Listed]:
    names = git.files(root)
    settled = time.time_ns() - _RACY_NANOSECONDS
    prefix = f"{root}/"

    @cache
    def is_linked(folder: str) -> bool:
        return bool(folder) and (
            is_linked(folder.rpartition("/")[0]) or (root / folder).is_symlink()
        )

    listed = {}
    for name in sorted(set(_walk(root) if names is None else names)):
        if f"/{HOME}/" in f"/{name}":
            continue
        try:
            status = os.lstat(prefix + name)
        except (FileNotFoundError, NotADirectoryError):
            continue  # tracked, but deleted
        except OSError:
            status = None
        path = canonical(os.fsencode(name.rstrip("/")).decode(errors="backslashreplace"))
        if is_linked(name.rpartition("/")[0]):
            skipped: str | None = "symlink"
        elif not name.isascii() and path != canonical(name.rstrip("/")):
            skipped = "bad_name"
        else:
            skipped = _reason_to_skip(path, status)
        if path in listed:  # two spellings of one accented name
            path, skipped = ascii(name)[1:-1], "bad_name"
        if skipped or status is None:
            stamp = f"skipped {skipped}"
        elif max(status.st_mtime_ns, status.st_ctime_ns) > settled:
            stamp = ""
        else:
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        listed[path] = Listed(prefix + name, stamp, skipped)
    return listed


def _reason_to_skip(path: str, status: os.stat_result | None) -> str | None:
    if len(path) > limits.PATH_CHARS:
        return "bad_name"
    if status is None:
        return "unreadable"
    if stat.S_ISLNK(status.st_mode):
        return "symlink"
    if stat.S_ISDIR(status.st_mode):
        return "submodule"
    return None if stat.S_ISREG(status.st_mode) else "special"


def _walk(root: Path) -> Iterator[str]:
    """What git would list, had the folder been a checkout."""
    folders: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [("", [])]
    while folders:
        folder, rules = folders.pop()
        try:
            entries = list(os.scandir(root / folder))
        except OSError:
            continue
        if any(e.name == ".gitignore" and e.is_file(follow_symlinks=False) for e in entries):
            rules = [(folder, _ignore_rules(root / folder / ".gitignore")), *rules]
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            name = folder + entry.name + "/" * is_folder
            verdicts = (spec.check_file(name.removeprefix(base)).include for base, spec in rules)
            if entry.name in (".git", HOME) or next((v for v in verdicts if v is not None), False):
                continue
            if is_folder:
                folders.append((name, rules))
            else:
                yield name


def _ignore_rules(path: Path) -> "GitIgnoreSpec":
    from auwai.globs import lenient_spec

    return lenient_spec(path.read_text("utf-8-sig", "surrogateescape").splitlines())
