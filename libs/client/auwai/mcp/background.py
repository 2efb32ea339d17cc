"""What the server does unasked: the first index, and in team mode the syncs."""

from contextlib import suppress
from pathlib import Path

import anyio

from auwai.checkout import error_log
from auwai.checkout.config import config_of
from auwai.checkout.root import checkout_around
from auwai.errors import ConfigError
from auwai.mcp.pool import Pool, run_detached
from auwai.mcp.requests import Request

_IDLE_SECONDS = 60  # between pulls while nothing happens here
_DEBOUNCE_SECONDS = 2  # so that a burst of calls is one sync


class Background:
    """The work that goes on between the calls of tools."""

    def __init__(self, pool: Pool, root: Path) -> None:
        self._pool, self._root = pool, root
        self._unsynced: set[Path] = set()
        self._called = anyio.Event()

    def after_call(self, root: Path) -> None:
        self._unsynced.add(root)
        self._called.set()

    async def run(self) -> None:
        # A call that times out takes its indexing with it, so a large tree needs this one. An agent
        # may also start its servers in a folder that is no checkout, such as the user's home.
        if checkout_around(self._root):
            await self._run(self._root, "index")
        while True:
            self._called = anyio.Event()
            for root in filter(_is_team, {self._root, *self._unsynced}):
                await self._run(root, "sync", pull=True)
                if not self._called.is_set():
                    self._unsynced.discard(root)
            with anyio.move_on_after(_IDLE_SECONDS):
                await self._called.wait()
                await anyio.sleep(_DEBOUNCE_SECONDS)

    def hand_over(self) -> None:
        """Agents give a server little time to exit, so the last sync outlives it."""
        for root in filter(_is_team, self._unsynced):
            run_detached(Request(str(root), "sync", {}, {}))

    async def _run(self, root: Path, task: str, **arguments: object) -> None:
        outcome = await self._pool.run(Request(str(root), task, arguments, {}))
        if outcome.failed:
            error_log.record(root, f"mcp {task}: {outcome.text}")


def _is_team(root: Path) -> bool:
    with suppress(ConfigError, OSError):  # the next tool call reports it
        return root.is_dir() and config_of(root).is_team
    return False
