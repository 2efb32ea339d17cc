"""Where a working tree stands in git: its commit, its branch, and whether that is the default."""

from pathlib import Path
from typing import NamedTuple

from auwai.checkout.git import ask, remote_name
from auwai_protocol import limits

_USUAL_NAMES = ("main", "master")
_ANCESTOR_CHARS = 12


class Labels(NamedTuple):
    """What git says of the working tree, by which a snapshot is labelled."""

    commit: str | None = None
    committed_at: int = 0
    branch: str | None = None
    dirty: bool = True  # it has changes, or lacks some of the commit's files
    default_branch: bool = False
    default_name: str | None = None


class Ancestry(NamedTuple):
    """What shows that a commit is later than another, along first parents."""

    ancestors: list[str]
    depth: int | None


class _Default(NamedTuple):
    name: str
    tip: str
    is_sure: bool


def head(root: Path) -> str | None:
    return ask(root, "rev-parse", "-q", "--verify", "HEAD")


def labels(root: Path) -> Labels:
    described = ask(root, "log", "-1", "--no-show-signature", "--format=%H %ct")
    if not described:
        return Labels()
    commit, committed_at = described.split()
    branch = (ask(root, "symbolic-ref", "-q", "HEAD") or "").removeprefix("refs/heads/")
    changes = ask(root, "status", "--porcelain", "--untracked-files=normal", "--", ".")
    is_dirty = changes != "" or _hides_files(root)
    found = Labels(commit, int(committed_at), branch[: limits.REPO_ID_CHARS] or None, is_dirty)
    default = _default_branch(root)
    if default is None or not _was_tip(root, commit, default.tip):
        return found
    is_sure = default.is_sure and (root / ".git").exists()  # else this is a part of the tree
    return found._replace(default_branch=True, default_name=default.name if is_sure else None)


def ancestry(root: Path, commit: str) -> Ancestry:
    most = f"--max-count={limits.ANCESTORS}"
    listed = (ask(root, "rev-list", "--first-parent", most, commit, "--") or commit).split()
    depth = None
    if ask(root, "rev-parse", "--is-shallow-repository") == "true":  # which hides the last's parent
        header = (ask(root, "cat-file", "commit", listed[-1]) or "").split("\n")
        listed += [line.split()[1] for line in header[1:2] if line.startswith("parent ")]
    else:
        depth = int(ask(root, "rev-list", "--first-parent", "--count", commit, "--") or 0)
    return Ancestry([each[:_ANCESTOR_CHARS] for each in listed[1:]], depth)


def _hides_files(root: Path) -> bool:
    """A sparse checkout does, and so does one that tells git to assume a file unchanged."""
    return any(not entry.startswith("H") for entry in _lines(ask(root, "ls-files", "-v")))


def _default_branch(root: Path) -> _Default | None:
    """The remote's. A repository with no remote has its own, and one never fetched a likely one."""
    remote = remote_name(root)
    tracked = _branches(root, f"refs/remotes/{remote}/") if remote else {}
    branches = tracked or _branches(root, "refs/heads/")
    pointer = ask(root, "symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD") if tracked else None
    named = (pointer or "").removeprefix(f"refs/remotes/{remote}/")
    only = list(branches) if len(branches) == 1 and not tracked else []
    name = next((it for it in (named, *_USUAL_NAMES, *only) if it in branches), None)
    return _Default(name, branches[name], bool(tracked) or not remote) if name else None


def _branches(root: Path, prefix: str) -> dict[str, str]:
    listed = _lines(ask(root, "for-each-ref", "--format=%(refname) %(objectname)", prefix))
    return dict(line.removeprefix(prefix).rsplit(" ", 1) for line in listed)


def _was_tip(root: Path, commit: str, tip: str) -> bool:
    """A commit that a merge has brought in was never the branch's own."""
    if commit == tip:
        return True
    steps = ask(root, "rev-list", "--first-parent", "--count", f"{commit}..{tip}", "--")
    return ask(root, "rev-parse", "-q", "--verify", f"{tip}~{steps}") == commit


def _lines(output: str | None) -> list[str]:
    return output.split("\n") if output else []
