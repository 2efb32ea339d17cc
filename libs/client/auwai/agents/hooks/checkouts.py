"""Which ledger an event belongs in. An agent reads far beyond the project that it works on."""

from pathlib import Path

from auwai.agents.hosts.calling import project_folder
from auwai.agents.hosts.events import Options
from auwai.checkout import git
from auwai.checkout.root import HOME, checkout_around, find_root


def own_checkout(options: Options) -> Path | None:
    if options.repo:
        return find_root(Path(options.repo))
    if project := project_folder():
        return checkout_around(project)
    roots = _with_superprojects(checkout_around(Path.cwd()))
    return next((root for root in roots if (root / HOME).is_dir()), roots[0] if roots else None)


def conversation_checkout(cwd: Path, options: Options) -> Path | None:
    """It follows the agent's shell into another worktree, but not into a submodule."""
    own, roots = own_checkout(options), _with_superprojects(checkout_around(cwd))
    if not roots or own in roots:
        return own
    return recorded_checkout(roots[-1], options) or own


def recorded_checkout(folder: Path, options: Options) -> Path | None:
    """The one around `folder`, unless that would start a ledger where nobody asked for one."""
    own, root = own_checkout(options), checkout_around(folder)
    if root is None or root == own or (root / HOME).is_dir():
        return root
    main = git.main_worktree(root)
    return root if main and (main == own or (main / HOME).is_dir()) else None


def _with_superprojects(root: Path | None) -> list[Path]:
    """Innermost first."""
    return [root, *_with_superprojects(git.superproject(root))] if root else []
