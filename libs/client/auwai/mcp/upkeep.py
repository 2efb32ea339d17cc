"""What the server does unasked: the first index, and in team mode the syncs."""

import subprocess
from contextlib import suppress
from pathlib import Path

import anyio

from auwai import mishaps
from auwai.checkout import checkout_around
from auwai.cli.embedded import Invocation
from auwai.config import config_of
from auwai.errors import ConfigError
from auwai.mcp.pool import PYTHON, Pool

_IDLE_SECONDS = 60  # between pulls while nothing happens here
_GATHERING_SECONDS = 2  # so that a burst of calls is one sync


class Upkeep:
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
                await self._run(root, "sync", "--pull")
                if not self._called.is_set():
                    self._unsynced.discard(root)
            with anyio.move_on_after(_IDLE_SECONDS):
                await self._called.wait()
                await anyio.sleep(_GATHERING_SECONDS)

    def hand_over(self) -> None:
        """Agents give a server little time to exit, so the last sync outlives it."""
        for root in filter(_is_team, self._unsynced):
            subprocess.Popen(
                [*PYTHON, "auwai", "sync", f"--repo={root}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    async def _run(self, root: Path, *words: str) -> None:
        outcome = await self._pool.run(Invocation([*words, f"--repo={root}"], str(self._root)))
        if outcome.failed:
            mishaps.record(root, f"mcp {words[0]}: {outcome.text.removeprefix('auwai: ')}")


def _is_team(root: Path) -> bool:
    with suppress(ConfigError, OSError):  # the next tool call reports it
        return root.is_dir() and config_of(root).is_team
    return False
