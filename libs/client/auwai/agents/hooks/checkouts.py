"""Which ledger an event belongs in. An agent reads far beyond the project that it works on."""

from pathlib import Path

from auwai.agents.hosts.events import Options
from auwai.checkout import git
from auwai.checkout.root import HOME, checkout_around, find_root


def own_checkout(options: Options) -> Path | None:
    return find_root(Path(options.repo)) if options.repo else checkout_around(Path.cwd())


def recorded_checkout(folder: Path, options: Options) -> Path | None:
    """The one around `folder`, unless that would start a ledger where nobody asked for one."""
    own, root = own_checkout(options), checkout_around(folder)
    if root is None or root == own or (root / HOME).is_dir():
        return root
    main = git.main_worktree(root)
    return root if main and (main == own or (main / HOME).is_dir()) else None
