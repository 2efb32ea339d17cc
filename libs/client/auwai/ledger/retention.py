"""Forgets what old sessions have left behind. Notes stay, and so does the tree's coverage."""

import json
from functools import partial
from itertools import groupby
from typing import NamedTuple

from auwai.checkout import sessions
from auwai.ledger import deliveries, outbox
from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai.ledger.reads import decoded
from auwai_protocol.retention import Reading, superseded

_OLD_ANSWERS = """
    SELECT answer_id FROM claims GROUP BY answer_id HAVING MAX(created_at) < ?1 AND NOT (?2 AND MAX(
        EXISTS (SELECT 1 FROM outbox WHERE type = 'claim' AND subject = json_array(claim_id))
    ))
"""
# A read counts for as long as the tree has its text, and for a branch that had it lately.
_READS = """
    SELECT chunk_id, author, session, read_at, complete, ranges, coalesce(left_at < ?1, 0)
        AND NOT EXISTS (SELECT 1 FROM chunks twin WHERE content_id = chunks.content_id AND current)
    FROM reads LEFT JOIN chunks USING (chunk_id) ORDER BY chunk_id, author
"""
_ACTIVE = """
    SELECT session FROM reads WHERE read_at >= ?1
    UNION SELECT session FROM claims WHERE created_at >= ?1
"""
_OF_SESSIONS = ("sightings", "given_notes", "watches")


class Forgotten(NamedTuple):
    """How many claims and reads were forgotten."""

    claims: int
    reads: int


def forget_sessions(ledger: Ledger, before: int, *, has_team: bool) -> Forgotten:
    """Call this in a write transaction. What a team has yet to hear of stays."""
    forgotten = Forgotten(
        _forget_claims(ledger, before, has_team), _forget_reads(ledger, before, has_team)
    )
    _forget_idle(ledger, before)
    return forgotten


def _forget_claims(ledger: Ledger, before: int, has_team: bool) -> int:
    answers = as_list(ledger.column(_OLD_ANSWERS, before, has_team))
    of_them = f"FROM claims WHERE answer_id {IN_LIST}"
    subjects = f"SELECT json_array(claim_id) {of_them}"
    ledger.run(f"DELETE FROM outbox WHERE type = 'claim' AND subject IN ({subjects})", answers)
    keys = f"SELECT claim_id {of_them}"
    ledger.run(f"DELETE FROM grounds WHERE judgement = 'claim' AND key IN ({keys})", answers)
    return ledger.run(f"DELETE {of_them}", answers).rowcount


def _forget_reads(ledger: Ledger, before: int, has_team: bool) -> int:
    old, unsettled = set[tuple[str, ...]](), deliveries.unsettled_reads(ledger)
    for (chunk_id, author), rows in groupby(ledger.run(_READS, before), lambda row: row[:2]):
        readings = list[Reading[tuple[str, ...]]]()
        for _, _, session, read_at, complete, ranges, has_gone in rows:
            key = session, chunk_id, author
            readings.append(Reading(key, read_at, complete, decoded([ranges])))
            if has_gone and read_at < before:
                old.add(key)
        # One that may yet be taken back cannot stand in for one that is sure.
        old.update(superseded((it for it in readings if it.row not in unsettled), before))
        old.update(superseded((it for it in readings if it.row in unsettled), before))
    if has_team:
        unsent = ledger.column("SELECT subject FROM outbox WHERE type = 'read'")
        old -= {tuple(json.loads(subject)) for subject in unsent}
    ledger.run_many("DELETE FROM reads WHERE session = ? AND chunk_id = ? AND author = ?", old)
    for each in old:
        outbox.withdraw(ledger, "read", *each)
    return len(old)


def _forget_idle(ledger: Ledger, before: int) -> None:
    """A session that has only been shown things has nothing but its files to show for it."""
    idle = set(sessions.unwritten_since(ledger.root, before)) - {*ledger.column(_ACTIVE, before)}
    for table in _OF_SESSIONS:
        ledger.run(f"DELETE FROM {table} WHERE session {IN_LIST}", as_list(idle))
    remove = partial(sessions.remove, ledger.root, idle)
    ledger.write_later(partial(ledger.afterwards, remove))  # after the commit, and in no dry run
