"""What Auwai asks of git. Outside a checkout, or without git, an optional answer is None."""

import io
import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from auwai.errors import AuwaiError, NotFound

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# A git hook sets these for its own repository, and they would override the folder we ask about.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# Each of these is spelt out because a user's config could set it otherwise.
_BARE_PATCH = """
    --unified=0 --inter-hunk-context=0 --find-renames -l0 --diff-filter=d --histogram --text
    --no-color --no-ext-diff --no-textconv --dst-prefix= --output-indicator-new=>
"""


def _run(folder: Path, *arguments: str, given: bytes = b"") -> "CompletedProcess[bytes]":
    import subprocess  # slow to load, and a read of an unchanged file asks git nothing

    environment = {k: v for k, v in os.environ.items() if k not in _LOCATION_VARIABLES}
    command = ["git", "--no-optional-locks", *arguments]
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, input=given, capture_output=True
        )
    except FileNotFoundError:
        return subprocess.CompletedProcess(command, 127, b"", b"git is not installed")


def ask(folder: Path, *arguments: str) -> str | None:
    result = _run(folder, *arguments)
    return os.fsdecode(result.stdout).rstrip("\n") if result.returncode == 0 else None


def files(root: Path) -> list[str] | None:
    """Tracked files, and untracked ones that no rule ignores."""
    is_top = (root / ".git").exists()
    if not is_top and _run(root, "check-ignore", "-q", ".").returncode != 1:
        return None  # in no checkout, or in a folder that the checkout around it ignores
    result = _run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if result.returncode != 0:
        reason = os.fsdecode(result.stderr).strip()
        raise AuwaiError(f"git cannot list the files of {root}: {reason}")
    return os.fsdecode(result.stdout).split("\0")[:-1]


def tracks(path: Path) -> bool:
    real = path.resolve()
    return ask(real.parent, "ls-files", "--error-unmatch", "--", real.name) is not None


def main_worktree(root: Path) -> Path | None:
    """Where the main worktree is, if `root` is a linked one."""
    common = common_folder(root) if (root / ".git").is_file() else None
    return common.parent if common and common.name == ".git" else None


def superproject(root: Path) -> Path | None:
    """The checkout that `root` is a submodule of."""
    if not any((folder / ".gitmodules").is_file() for folder in root.parents):
        return None
    above = ask(root, "rev-parse", "--show-superproject-working-tree")
    return Path(above).resolve() if above else None


def common_folder(root: Path) -> Path | None:
    """What all the worktrees of a repository share, if `root` is the top of one."""
    common = ask(root, "rev-parse", "--git-common-dir") if (root / ".git").exists() else None
    return (root / common).resolve() if common else None


def worktrees(root: Path) -> list[Path]:
    listed = ask(root, "worktree", "list", "--porcelain") if (root / ".git").exists() else None
    lines = (listed or "").split("\n")
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]


def attributes(
    root: Path, names: Iterable[str], paths: Iterable[str]
) -> Iterator[tuple[str, str, bool]]:
    """Path, attribute and whether it is set, wherever `.gitattributes` says either way."""
    asked = "".join(f"{path}\0" for path in paths).encode()
    fields = (
        _run(root, "check-attr", "-z", "--stdin", *names, given=asked).stdout.decode().split("\0")
    )
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        if value != "unspecified":
            yield path, name, value not in ("unset", "false")


def remote_name(root: Path) -> str | None:
    remotes = (ask(root, "remote") or "").split()
    return "origin" if "origin" in remotes else next(iter(remotes), None)


def remote_url(root: Path) -> str | None:
    remote = remote_name(root)
    return ask(root, "remote", "get-url", "--", remote) if remote else None


def first_commit(root: Path) -> str | None:
    return min((ask(root, "rev-list", "--max-parents=0", "HEAD") or "").split(), default=None)


def merge_base(root: Path, ref: str) -> str:
    """The commit at which HEAD left `ref`."""
    shallow = ask(root, "rev-parse", "--is-shallow-repository")
    if shallow is None:
        raise NotFound(f"{root} is not a git checkout, so it has no {ref} to compare with")
    named = None if ref.startswith("-") else ask(root, "rev-parse", "-q", "--verify", ref)
    commit = named and ask(root, "rev-parse", "-q", "--verify", f"{named}^{{commit}}")
    if not (commit and commit.isalnum()):
        raise NotFound(f"git knows no commit called {ref!r}; check the name, or fetch it first")
    if base := ask(root, "merge-base", commit, "HEAD"):
        return base
    if shallow == "true":
        raise NotFound(
            f"this clone is too shallow to show where HEAD left {ref}; run `git fetch --unshallow`"
        )
    raise NotFound(f"HEAD and {ref} have no commit in common")


def blobs(root: Path, commit: str) -> dict[str, str]:
    """The ids of the commit's plain files below `root`, by path."""
    listed = os.fsdecode(_output(root, "ls-tree", "-r", "-z", commit)).split("\0")[:-1]
    entries = (entry.split("\t", 1) for entry in listed)
    return {path: about.split()[2] for about, path in entries if about.startswith("100")}


def changed_paths(root: Path, commit: str) -> list[str]:
    """The tracked files that differ from the commit's, or may. Deleted ones are among them."""
    listed = _output(root, "diff-index", "-z", "--name-only", "--relative", commit, "--")
    return os.fsdecode(listed).split("\0")[:-1]


def contents(root: Path, blob_ids: list[str]) -> Iterator[bytes]:
    asked = "".join(f"{blob}\n" for blob in blob_ids).encode()
    stream = io.BytesIO(_output(root, "cat-file", "--batch", given=asked))
    for blob in blob_ids:
        size = stream.readline().split()[-1]
        if not size.isdigit():
            raise NotFound(f"this clone lacks the object {blob}; run `git fetch`")
        yield stream.read(int(size) + 1)[:-1]


def compare(folder: Path, old: str, new: str) -> bytes:
    """A patch between two of the folder's folders. It has no context, and follows renames."""
    return _output(folder, "diff", "--no-index", *_BARE_PATCH.split(), old, new, fine=(0, 1))


def _output(
    folder: Path, *arguments: str, given: bytes = b"", fine: Container[int] = (0,)
) -> bytes:
    result = _run(folder, *arguments, given=given)
    if result.returncode not in fine:
        raise AuwaiError(f"git {arguments[0]} failed: {os.fsdecode(result.stderr).strip()}")
    return result.stdout
