"""A new worktree starts from the index of another worktree of its repository."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from auwai.checkout import git
from auwai.checkout.locks import locked
from auwai.checkout.root import HOME
from auwai.indexing.versions import is_of_this_version
from auwai.ledger import Ledger
from auwai.ledger.borrowing import copy_index, lender_at
from auwai.ledger.open import FILE_NAME


@contextmanager
def first_in_line(root: Path, ledger: Ledger) -> Iterator[None]:
    """Of worktrees that start together, one builds an index while the others wait for it."""
    with ExitStack() as stack:
        if not ledger.meta["index_runs"] and (common := git.common_folder(root)):
            stack.enter_context(locked(common))
            if any(True for _ in _lenders(root, ledger)):
                stack.close()
        yield


def borrow_index(root: Path, ledger: Ledger) -> bool:
    """Call this in a write transaction, on a ledger that has no index. Returns whether it did."""
    return any(copy_index(lender, ledger) for lender in _lenders(root, ledger))


def _lenders(root: Path, ledger: Ledger) -> Iterator[Ledger]:
    schema = ledger.meta["schema_version"]
    for sibling in siblings(root, ledger):
        if sibling.meta["schema_version"] == schema and is_of_this_version(sibling):
            yield sibling


def siblings(root: Path, ledger: Ledger) -> Iterator[Ledger]:
    """The main worktree comes first. Each ledger holds still until the next is asked for."""
    for path in (worktree / HOME / FILE_NAME for worktree in git.worktrees(root)):
        if path != ledger.path and path.is_file() and not git.tracks(path):
            with lender_at(path) as lender:
                if lender:
                    yield lender
