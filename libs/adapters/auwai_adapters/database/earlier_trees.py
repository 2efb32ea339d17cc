"""The steps of the migration `notes` that list the anchors and branches that release 1.0 had.

Each may be run again, as MySQL does after an interruption.
"""

import json
from typing import Any

from auwai_adapters.database.connection import Connection
from auwai_adapters.database.earlier_notes import pages
from auwai_protocol import ids
from auwai_protocol.freshness import Cited
from auwai_protocol.slices import slices

_COPIED = (
    *("repo_id", "serial_no", "snapshot", "chunker_version", "git_commit", "committed_at"),
    *("dirty", "author", "principal"),
)
_BRANCH = (*_COPIED, "branch_key", "name", "updated_at", "ancestors", "standing")


async def list_anchors(connection: Connection) -> None:
    """Each finding and each agent's fact has a note by now."""
    for table in ("notes", "claims"):
        async for rows in pages(connection, table, ("repo_id", "citations")):
            stored = (each for row in rows for each in json.loads(row["citations"]))
            anchored = (it for it in stored if it["chunk_id" if table == "claims" else "path"])
            anchors = {it.anchor_id: json.dumps(it[:-1]) for it in map(Cited.of, anchored)}
            repo_id, key = rows[0]["repo_id"], ("repo_id", "anchor_id")
            listed = [(repo_id, *each) for each in anchors.items()]
            await connection.insert("anchors", (*key, "anchor"), listed, key, replace=[])
    async for rows in pages(connection, "findings", ("repo_id", "finding_id", *Cited._fields[:-1])):
        await connection.execute_many(
            "UPDATE findings SET anchor_id = ? WHERE repo_id = ? AND finding_id = ?",
            [(Cited.of(it).anchor_id, it["repo_id"], it["finding_id"]) for it in rows],
        )


async def announce_anchors(connection: Connection) -> None:
    """No client has a cursor among them yet, so they can take serials that were given before."""
    columns, key = ("repo_id", "kind", "subject", "serial_no"), ("repo_id", "kind", "subject")
    for repo_id, last_serial in await connection.fetch("SELECT repo_id, last_serial FROM repos"):
        listed = "SELECT anchor_id FROM anchors WHERE repo_id = ? ORDER BY anchor_id"
        numbered = enumerate(await connection.fetch(listed, [repo_id]), start=1)
        rows = [(repo_id, "anchors", anchor_id, serial) for serial, (anchor_id,) in numbered]
        for piece in slices(rows, 1000):
            await connection.insert("change_feed", columns, piece, key, replace=["serial_no"])
        await connection.execute(
            "UPDATE repos SET anchors_version = 1, last_serial = ? WHERE repo_id = ?",
            [max(last_serial, len(rows)), repo_id],
        )


async def list_branches(connection: Connection) -> None:
    """The default snapshot stays the one that release 1.0 chose, by commit time."""
    latest: dict[tuple[str, str], dict[str, Any]] = {}
    labels = "branch", "default_branch", "published_at"
    async for rows in pages(connection, "snapshots", (*_COPIED, *labels)):
        for row in rows:  # in the order in which they were published
            key, mainline = ids.digest("branch", row["branch"]), (row["repo_id"], "")
            if row["branch"] and row["dirty"] <= latest.get((row["repo_id"], key), row)["dirty"]:
                latest[row["repo_id"], key] = row
            is_later = row["committed_at"] >= latest.get(mainline, row)["committed_at"]
            if row["default_branch"] and not row["dirty"] and is_later:
                latest[mainline] = row
    branches = []
    for (_, key), row in latest.items():
        capped = row | {"committed_at": min(row["committed_at"], row["published_at"] // 1000)}
        if key == "" or row is not latest.get((row["repo_id"], "")):  # a serial lists one branch
            own = key, row["branch"] or "main", row["published_at"], "", 1
            branches.append((*(capped[name] for name in _COPIED), *own))
    await connection.insert("branches", _BRANCH, branches, ("repo_id", "branch_key"), replace=[])
