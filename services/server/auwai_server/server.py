"""All that the command line may ask of the service's side."""

import asyncio
from collections.abc import Coroutine, Mapping
from typing import IO, Any, TypeVar

from auwai_adapters.database import DatabaseError, migrations
from auwai_adapters.database.migrations import SchemaState
from auwai_protocol.errors import ApiError, SetupError
from auwai_runtime.settings import load_settings
from auwai_server import admin, serve
from auwai_server.options import checking_options, database_driver

Result = TypeVar("Result")


class Server:
    """The knowledge service under one set of settings. Its methods raise `SetupError`."""

    def __init__(self, flags: Mapping[str, Any], from_config: Mapping[str, Any]) -> None:
        """Both mappings hold only what the user gave. The environment ranks between them."""
        with checking_options():
            self._settings = load_settings(flags, from_config)

    def serve(self) -> None:
        """Answer requests until the process gets SIGTERM or SIGINT."""
        serve.serve(self._settings)

    def check_schema(self) -> SchemaState:
        return asyncio.run(migrations.check(database_driver(self._settings)))

    def migrate(self) -> SchemaState:
        return asyncio.run(migrations.migrate(database_driver(self._settings)))

    def export(self, output: IO[bytes]) -> int:
        """Write all that the service holds, and return the number of rows."""
        return _run(admin.export(self._settings, output))

    def import_(self, source: IO[bytes]) -> int:
        """Load an export into an empty database, and return the number of rows."""
        return _run(admin.import_(self._settings, source))

    def prune(self, days: float, session_days: float | None = None) -> dict[str, int]:
        """Delete what is old and unused, and return how many there were of each kind."""
        return _run(admin.prune(self._settings, days, session_days))

    def set_default(self, repo_id: str, pin: str | None, *, reset: bool) -> dict[str, Any]:
        """Pin or reset a repository's default snapshot, or neither, and tell which it is."""
        return _run(admin.set_default(self._settings, repo_id, pin, reset=reset))._asdict()

    def merge(self, source: str, target: str) -> dict[str, int]:
        """Move all of one repository into another, and return how many rows and jobs that was."""
        return _run(admin.merge(self._settings, source, target))

    def purge(self, repo_id: str, note_id: str | None) -> None:
        """Delete one finding or other note, or the whole repository if none is named."""
        _run(admin.purge(self._settings, repo_id, note_id))


def _run(task: Coroutine[Any, Any, Result]) -> Result:
    try:
        return asyncio.run(task)
    except (DatabaseError, ApiError) as error:
        raise SetupError(f"it stopped partway, and is safe to repeat: {error}") from None
