"""What git's history says of a file. Each look is bounded, so a long history costs no more."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from auwai.checkout import git
from auwai.checkout.labels import head

_RECENT_COMMITS = 300
_MOST_VERSIONS = 30


class Past:
    """The recent history of a checkout, as it is while this object lives."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.was_on_this_branch = cache(self._was_on_this_branch)
        self.is_on_other_branch = cache(self._is_on_other_branch)

    @cached_property
    def head(self) -> str | None:
        return head(self._root)

    @cached_property
    def _cut_off(self) -> list[str]:
        skip = f"--skip={_RECENT_COMMITS}"
        older = git.ask(self._root, "rev-list", "--first-parent", skip, "-1", "HEAD", "--")
        return [f"^{older}"] if older else []

    def _was_on_this_branch(self, path: str, name: str | None) -> bool:
        """The file, or a name in it. Without a commit, there is no other branch to have been on."""
        if self.head is None:
            return True
        return self._touches(path, name, "HEAD", *self._cut_off) or self._has(path, name)

    def _is_on_other_branch(self, path: str, name: str | None) -> bool:
        return self._touches(path, name, "--all", "^HEAD")

    def _has(self, path: str, name: str | None) -> bool:
        wanted = ("grep", "-F", "-l", "-e", name) if name else ("ls-tree", "--name-only")
        return bool(git.ask(self._root, "--literal-pathspecs", *wanted, "HEAD", "--", path))

    def _touches(self, path: str, name: str | None, *commits: str) -> bool:
        pickaxe = [f"-S{name}", "--no-textconv"] if name else []
        return bool(self._log(path, "-1", *pickaxe, *commits))

    def paths_changed_since(self, commit: str) -> set[str] | None:
        """By the commits that only one of it and HEAD has. None if that cannot be told."""
        between, most = f"{commit}...HEAD", f"--max-count={_RECENT_COMMITS}"
        counted = git.ask(self._root, "rev-list", "--count", most, between, "--")
        if not commit or counted in (None, str(_RECENT_COMMITS)):
            return None
        options = "--no-show-signature", "--format=", "--name-only", "--no-renames", "--relative"
        listed = git.ask(self._root, "log", *options, "-z", between, "--")
        return None if listed is None else set(listed.split("\0"))

    def versions(self, path: str) -> Iterator[bytes]:
        """What a file has held lately, on any branch."""
        listed = self._log(path, f"-{_MOST_VERSIONS}", "--all", "--raw", "--no-abbrev")
        entries = (line.split() for line in listed.split("\n") if line.startswith(":"))
        blobs = dict.fromkeys(blob for each in entries for blob in each[2:4] if blob.strip("0"))
        return git.contents(self._root, list(blobs))

    def _log(self, path: str, *options: str) -> str:
        command = "--literal-pathspecs", "log", "--no-show-signature", "--no-follow", "--format=%h"
        return git.ask(self._root, *command, *options, "--", path) or ""
