"""Lines that were written out for a model, until a hook says whether they reached it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from auwai.ledger.connection import IN_LIST, Ledger, as_list, now

Route = Literal["shell", "tool", "script"]
# Lines that are `printed` or `awaited` count as read. Of the second, a hook is expected to tell.
State = Literal["printed", "awaited", "missed"]

_MINUTE = 60_000
_KEPT, _OPEN = 24 * 60 * _MINUTE, 60 * _MINUTE
_MOST_OPEN = 2000

# Hooks can be turned off at any time, so nothing waits for one for more than ten minutes.
IS_AWAITED = "state = 'awaited' AND at > (strftime('%s') - 600) * 1000"


class StoredDelivery(NamedTuple):
    """Lines of one chunk, on their way to a session."""

    id: int | None
    session: str
    author: str
    chunk_id: str
    ranges: str  # JSON
    added: str  # JSON: those that it added to the session's read
    state: State
    route: Route
    words: str  # JSON: the arguments of the command that printed them
    lease_token: str | None
    is_read: bool  # or else they will be a sighting
    at: int


class Watch(NamedTuple):
    """The transcript that shows what a session's model got, and how far it has been read."""

    transcript: str
    position: int


def add(ledger: Ledger, delivery: StoredDelivery) -> None:
    ledger.run("DELETE FROM deliveries WHERE at < ?", now() - _KEPT)
    ledger.put("deliveries", delivery)


def recent(ledger: Ledger, sessions: Iterable[str]) -> list[StoredDelivery]:
    """The oldest first."""
    clauses = f"FROM deliveries WHERE session {IN_LIST} AND at > ? ORDER BY id DESC LIMIT ?"
    return ledger.select(StoredDelivery, clauses, as_list(sessions), now() - _OPEN, _MOST_OPEN)[
        ::-1
    ]


def unsettled_reads(ledger: Ledger) -> set[tuple[str, str, str]]:
    """The session, chunk and author of each read that a hook may yet take back."""
    sql = "SELECT session, chunk_id, author FROM deliveries WHERE state != 'missed' AND at > ?"
    return set(ledger.run(sql, now() - _OPEN))


def update(ledger: Ledger, delivery: StoredDelivery) -> None:
    """One with no lines left is settled."""
    if delivery.ranges == "[]":
        ledger.run("DELETE FROM deliveries WHERE id = ?", delivery.id)
    else:
        ledger.put("deliveries", delivery)


def missed_under(ledger: Ledger, lease_token: str) -> list[StoredDelivery]:
    clauses = "FROM deliveries WHERE lease_token = ? AND state = 'missed'"
    return ledger.select(StoredDelivery, clauses, lease_token)


def are_awaited_under(ledger: Ledger, lease_token: str) -> bool:
    sql = f"SELECT 1 FROM deliveries WHERE lease_token = ? AND {IS_AWAITED} LIMIT 1"
    return bool(ledger.column(sql, lease_token))


def are_awaited(ledger: Ledger) -> bool:
    return bool(ledger.column(f"SELECT 1 FROM deliveries WHERE {IS_AWAITED} LIMIT 1"))


def stop_awaiting(ledger: Ledger, session: str) -> None:
    """No hook will tell of what is left once the turn is over."""
    where = "WHERE session = ? AND state = 'awaited'"
    if ledger.column(f"SELECT 1 FROM deliveries {where} LIMIT 1", session):
        with ledger.writing():
            ledger.run(f"UPDATE deliveries SET state = 'printed' {where}", session)


def is_watched(ledger: Ledger, session: str, route: Route) -> bool:
    sql = "SELECT 1 FROM watches WHERE session = ? AND route = ?"
    return bool(ledger.column(sql, session, route))


def watch(ledger: Ledger, session: str, route: Route) -> None:
    if not is_watched(ledger, session, route):
        with ledger.writing():
            ledger.run(
                "INSERT OR IGNORE INTO watches (session, route) VALUES (?, ?)", session, route
            )


def transcript_of(ledger: Ledger, session: str) -> Watch | None:
    clauses = "FROM watches WHERE session = ? AND route = 'script'"
    return next(iter(ledger.select(Watch, clauses, session)), None)


def set_transcript(ledger: Ledger, session: str, watched: Watch) -> None:
    ledger.run("REPLACE INTO watches VALUES (?, 'script', ?, ?)", session, *watched)
