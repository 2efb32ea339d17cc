"""The step of the migration `notes` that brings forward release 1.0's extracted facts."""

from collections import defaultdict

from auwai_adapters.database.connection import Connection
from auwai_adapters.database.earlier_notes import pages
from auwai_protocol import ids


async def key_paths(connection: Connection) -> None:
    """A file's later facts look their revisions up by this key."""
    columns = ("repo_id", "path", "serial_no")
    async for rows in pages(connection, "facts", columns, "source = 'extractor'"):
        serials = defaultdict(list)
        for row in rows:
            serials[row["repo_id"], row["path"]].append(row["serial_no"])
        for (repo_id, path), listed in serials.items():
            await connection.execute(
                "UPDATE facts SET path_key = ? WHERE repo_id = ? AND serial_no IN ?",
                [ids.path_key(repo_id, path), repo_id, listed],
            )
