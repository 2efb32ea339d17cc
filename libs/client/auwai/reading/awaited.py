"""A mark in `.auwai/` while a page awaits its hook, since any script may have printed one.

The hook of every shell command looks for it, which costs far less than opening the ledger.
"""

import os

_MARK = ".auwai/awaited"


def set_mark(root: os.PathLike[str], *, is_awaited: bool) -> None:
    from pathlib import Path  # slow to import

    mark = Path(root, _MARK)
    mark.touch() if is_awaited else mark.unlink(missing_ok=True)


def is_marked(folder: str) -> bool:
    """In the checkout at or above an absolute `folder`."""
    parts = folder.split("/")
    folders = ("/".join(parts[:depth]) for depth in range(len(parts), 0, -1))
    return any(os.access(f"{each}/{_MARK}", os.F_OK) for each in folders)
