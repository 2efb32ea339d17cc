"""Pages of rows, filtered and in a stable order, across the repositories that a caller may see."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from auwai_adapters.database import Connection, Database, Table
from auwai_adapters.database.table import Record
from auwai_ingest.tables.repos import REPOS
from auwai_protocol.errors import ApiError
from auwai_protocol.paging import KeyText, PageQuery, Serial, read_cursor, write_cursor
from auwai_protocol.routes import Caller
from auwai_protocol.words import Query, index_words

Shown = TypeVar("Shown")

_ROWS_PER_TURN = 500
_COMMON_WORD_ROWS = 2000
_LAST_SERIAL = 2**63 - 1
LAST_CHARACTER = "\U0010ffff"


class Position(NamedTuple):
    """How far a scan has come, which is what a cursor holds."""

    repo_id: KeyText
    prefix: KeyText = ""  # the query word whose index the scan follows, if any
    word: KeyText = ""
    serial_no: Serial = 0


_CURSOR = TypeAdapter(Position)


class Search(NamedTuple):
    """A text query, and the table of words that narrows it."""

    query: Query
    words: Table[Any]
    weight: str = "1"  # SQL for how many rows one of that table leads to


class Looked(NamedTuple, Generic[Record]):
    """The rows that a turn has looked at, and where to go on if any are left."""

    rows: dict[Position, Record]
    resume: Position | None


class Scan(NamedTuple, Generic[Record, Shown]):
    """What a list route asks of one table: which rows, in which order, shown how."""

    table: Table[Record]
    # Turns one repository's rows into what the answer shows, with None for a row to leave out.
    show: Callable[[Connection, str, list[Record]], Awaitable[Sequence[Shown | None]]]
    conditions: dict[str, Any]  # SQL with one placeholder, and its value; None means no condition
    search: Search | None = None
    newest_first: bool = False  # a search follows its words' index whatever this says
    citing: str | None = None  # a chunk id, for the claims that `claim_chunks` lists under it
    among: Sequence[int] | None = None  # the serials of all the rows that may match, in order
    look: Callable[[Connection, Position, int], Awaitable[Looked[Record]]] | None = None  # its own


async def visible_repos(database: Database, caller: Caller, repo_id: str | None) -> list[str]:
    scope = caller.scope(repo_id)
    if scope is None:
        rows = await database.read(lambda db: REPOS.select(db, "", []))
    else:
        rows = await database.read(lambda db: REPOS.find(db, "repo_id", scope))
    return sorted(row.repo_id for row in rows if not row.merged_into)


async def page_of(
    database: Database, caller: Caller, query: PageQuery, scan: Scan[Any, Shown]
) -> tuple[list[Shown], str | None]:
    """One page, and the cursor of the next if there is more."""
    last = read_cursor(_CURSOR, query.cursor) if query.cursor else Position("")
    page: list[Shown] = []
    for repo_id in (
        [query.repo_id] if query.repo_id else await visible_repos(database, caller, None)
    ):
        if repo_id < last.repo_id:
            continue
        start = last if repo_id == last.repo_id else Position(repo_id)
        async with aclosing(_matches(database, scan, start, query.limit + 1)) as matches:
            async for position, shown in matches:
                if len(page) == query.limit:
                    return page, write_cursor(_CURSOR, last)
                page.append(shown)
                last = position
    return page, None


async def _matches(
    database: Database, scan: Scan[Any, Shown], after: Position, rows: int
) -> AsyncGenerator[tuple[Position, Shown], None]:
    by_chunk = scan.conditions.get("chunk_id = ?") or scan.among is not None  # narrower than a word
    if scan.search and scan.search.query.words and not by_chunk and not after.prefix:
        prefix = await database.read(partial(_rarest_word, scan.search, after.repo_id))
        after = Position(after.repo_id, prefix, word=prefix)
    rows = min(rows, _ROWS_PER_TURN)
    resume: Position | None = after
    while resume:
        found, resume = await database.read(partial(_turn, scan, resume, rows))
        for match in found:
            yield match
        rows = _ROWS_PER_TURN


async def _rarest_word(search: Search, repo_id: str, db: Connection) -> str:
    if len(search.query.words) == 1:
        return search.query.words[0]
    sql = (
        f"SELECT COALESCE(SUM(hit), 0) FROM (SELECT {search.weight} AS hit FROM {search.words.name}"
        f" WHERE repo_id = ? AND word >= ? AND word < ? LIMIT {_COMMON_WORD_ROWS}) hits"
    )
    counts = {
        word: (await db.fetch(sql, [repo_id, word, word + LAST_CHARACTER]))[0][0]
        for word in search.query.words[:8]
    }
    return min(counts, key=counts.__getitem__)


async def _turn(
    scan: Scan[Any, Shown], after: Position, limit: int, db: Connection
) -> tuple[list[tuple[Position, Shown]], Position | None]:
    """Look at up to `limit` rows. Returns those that match, and where to go on if any are left."""
    rows, resume = await (scan.look or partial(_look, scan))(db, after, limit)
    if scan.search and scan.search.query.terms:
        query = scan.search.query
        rows = {at: row for at, row in rows.items() if _is_hit(query, at, row.text)}
    shown = await scan.show(db, after.repo_id, list(rows.values()))
    return [(at, each) for at, each in zip(rows, shown, strict=True) if each is not None], resume


async def _look(scan: Scan[Any, Any], db: Connection, after: Position, limit: int) -> Looked[Any]:
    table = scan.table
    conditions = {sql: value for sql, value in scan.conditions.items() if value is not None}
    where = "".join(f" AND {sql}" for sql in conditions)
    if scan.search and after.prefix:
        onward, place = db.after(("hit.word", "hit.serial_no"), [after.word, after.serial_no])
        span = [after.repo_id, *place, after.prefix + LAST_CHARACTER]
        hits = await db.fetch(
            f"SELECT hit.word, {table.columns} FROM {scan.search.words.name} hit"
            f" {db.ordered_join} {table.name} WHERE hit.repo_id = ? AND {onward} AND hit.word < ?"
            f" AND {table.name}.repo_id = hit.repo_id AND {table.name}.serial_no = hit.serial_no"
            f" {where} ORDER BY hit.word, hit.serial_no LIMIT ?",
            [*span, *conditions.values(), limit],
        )
        seen = [(word, table.record._make(fields)) for word, *fields in hits]
    elif scan.citing:
        cited = await db.fetch(
            f"SELECT {table.columns} FROM claim_chunks link {db.ordered_join} {table.name}"
            " WHERE link.repo_id = ? AND link.chunk_id = ? AND link.serial_no > ?"
            f" AND {table.name}.repo_id = link.repo_id AND {table.name}.serial_no = link.serial_no"
            f" {where} ORDER BY link.serial_no LIMIT ?",
            [after.repo_id, scan.citing, after.serial_no, *conditions.values(), limit],
        )
        seen = [("", table.record._make(fields)) for fields in cited]
    elif scan.among is not None:
        if scan.newest_first:
            left = [it for it in scan.among[::-1] if it < (after.serial_no or _LAST_SERIAL)]
        else:
            left = [it for it in scan.among if it > after.serial_no]
        order = "serial_no DESC" if scan.newest_first else "serial_no"
        clauses = f"WHERE repo_id = ? AND serial_no IN ? {where} ORDER BY {order} LIMIT ?"
        values = [after.repo_id, left or [0], *conditions.values(), limit]
        seen = [("", row) for row in await table.select(db, clauses, values)]
    else:
        past, order, serial = ">", "serial_no", after.serial_no
        if scan.newest_first:
            past, order, serial = "<", "serial_no DESC", after.serial_no or _LAST_SERIAL
        clauses = f"WHERE repo_id = ? AND serial_no {past} ? {where} ORDER BY {order} LIMIT ?"
        values = [after.repo_id, serial, *conditions.values(), limit]
        seen = [("", row) for row in await table.select(db, clauses, values)]

    rows = {Position(*after[:2], word, row.serial_no): row for word, row in seen}
    return Looked(rows, next(reversed(rows)) if len(rows) == limit else None)


def _is_hit(query: Query, at: Position, text: str) -> bool:
    """A text with several words that start with the prefix counts only under the first of them."""
    if not query.matches(text):
        return False
    return not at.prefix or at.word == min(it for it in index_words(text) if it >= at.prefix)


def is_within(path: str, wanted: str) -> bool:
    """Whether a path is that file, or lies in that folder."""
    wanted = wanted.removeprefix("./")
    return path == wanted or path.startswith(wanted.removesuffix("/") + "/")


async def only_repo(database: Database, caller: Caller, repo_id: str | None) -> str:
    """For the routes that answer about one repository: the one named, or the only one in sight."""
    candidates = caller.scope(repo_id) or await visible_repos(database, caller, None)
    if len(candidates) != 1:
        raise ApiError("bad_request", "repo_id: say which repository")
    return candidates[0]
