"""What has changed in a repository, by whichever replica."""

from functools import partial

from auwai_adapters.database import Connection, Database
from auwai_adapters.database.connection import Row
from auwai_protocol.terms import ChangeKind

_ROWS_PER_TURN = 5000

_NEXT = f"""
    SELECT subject, serial_no FROM change_feed {{index}}
    WHERE repo_id = ? AND kind = ? AND serial_no > ? ORDER BY serial_no LIMIT {_ROWS_PER_TURN}
"""


async def changed_since(
    database: Database, repo_id: str, kind: ChangeKind, serial: int
) -> set[str]:
    """It reads to the feed's end, since a subject that changes again meanwhile moves there."""

    async def page(after: int, db: Connection) -> list[Row]:
        sql = _NEXT.format(index=db.using("change_feed_by_kind"))
        return list(await db.fetch(sql, [repo_id, kind, after]))

    subjects = set[str]()
    while True:
        rows = await database.read(partial(page, serial))
        subjects.update(row[0] for row in rows)
        if len(rows) < _ROWS_PER_TURN:
            return subjects
        serial = rows[-1][1]
