"""Which files a checkout has, by git's rules, and whether each may have changed."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auwai.checkout import git
from auwai.checkout.root import HOME, canonical
from auwai_protocol import limits

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# A file written this recently may be written again without its times changing.
_RACY_NANOSECONDS = 2 * 10**9
_SKIPPED = "skipped "
_NOT_FILES = {stat.S_IFLNK: "symlink", stat.S_IFDIR: "submodule"}


class Listing(NamedTuple):
    """The files of a checkout, as they are on disk now."""

    root: Path
    stamps: dict[str, str]  # a stamp differs once its file has changed, or is empty if unsure
    names: dict[str, str]  # on disk, of the files whose paths are spelt otherwise

    def location(self, path: str) -> str:
        return f"{self.root}/{self.names.get(path, path)}"

    def reason_to_skip(self, path: str) -> str | None:
        """As far as can be told without opening the file."""
        stamp = self.stamps[path]
        return stamp.removeprefix(_SKIPPED) if stamp.startswith(_SKIPPED) else None

    def digest(self, path: str) -> str:
        from auwai.indexing import source
        from auwai.parsing.decoding import Skipped

        try:
            return source.digest(source.read_bytes(path, self.location(path)))
        except Skipped:
            return ""


def list_files(root: Path) -> Listing:
    names = git.files(root)
    listing, stamp_at = Listing(root, {}, {}), _stamper(root)
    for name in sorted(set(_walk(root) if names is None else names)):
        if (HOME in name and f"/{HOME}/" in f"/{name}") or (stamp := stamp_at(name)) is None:
            continue
        path = name.rstrip("/")
        if not name.isascii():
            path = canonical(os.fsencode(path).decode(errors="backslashreplace"))
            if path != canonical(name.rstrip("/")):
                stamp = _SKIPPED + "bad_name"
            elif path in listing.stamps:  # two spellings of one accented name
                path, stamp = ascii(name)[1:-1], _SKIPPED + "bad_name"
            listing.names[path] = name
        listing.stamps[path] = stamp if len(path) <= limits.PATH_CHARS else _SKIPPED + "bad_name"
    return listing


def stamp_of(root: Path, path: str) -> str | None:
    return _stamper(root)(path)


def _stamper(root: Path) -> Callable[[str], str | None]:
    """The function gives None for a file that is not there, as one that is tracked but deleted."""
    prefix, settled = f"{root}/", time.time_ns() - _RACY_NANOSECONDS

    @cache
    def is_linked(folder: str) -> bool:
        is_link = os.path.islink  # three times as quick as pathlib's
        return bool(folder) and (is_linked(folder.rpartition("/")[0]) or is_link(prefix + folder))

    def stamp(name: str) -> str | None:
        try:
            status = os.lstat(prefix + name)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return _SKIPPED + "unreadable"
        if is_linked(name.rpartition("/")[0]):
            return _SKIPPED + "symlink"
        if not stat.S_ISREG(status.st_mode):
            return _SKIPPED + _NOT_FILES.get(stat.S_IFMT(status.st_mode), "special")
        modified, changed = status.st_mtime_ns, status.st_ctime_ns
        return "" if changed > settled else f"{status.st_size} {modified} {changed}"

    return stamp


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
    from auwai.checkout.globs import lenient_spec

    return lenient_spec(path.read_text("utf-8-sig", "surrogateescape").splitlines())
