"""Forgets old sessions and old chunks, unless knowledge still rests on them."""

from typing import NamedTuple

from auwai.arguments import KEPT_DAYS
from auwai.checkout.config import config_of
from auwai.ledger import extracted, grounds, touches
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai.ledger.retention import Forgotten, forget_sessions

_DAY = 24 * 3600 * 1000

# The chunk of each piece of evidence's anchor.
_CLAIMED = "SELECT json_extract(value, '$[2][0]') FROM claims, json_each(evidence)"
_UNNEEDED = f"""
    SELECT chunk_id FROM chunks WHERE NOT current AND left_at <= ?
    EXCEPT SELECT chunk_id FROM reads
    EXCEPT SELECT chunk_id FROM sightings
    EXCEPT SELECT chunk_id FROM findings
    EXCEPT SELECT chunk_id FROM note_places
    EXCEPT SELECT chunk_id FROM facts WHERE source = 'agent'
    EXCEPT {_CLAIMED}
    EXCEPT SELECT value FROM leases, json_each(chunk_ids) WHERE NOT finished
"""
_UNCITED_LOCATIONS = f"""
    DELETE FROM locations WHERE origin IN (
        SELECT origin FROM locations
        EXCEPT SELECT chunk_id FROM note_places
        EXCEPT SELECT chunk_id FROM findings
        EXCEPT SELECT chunk_id FROM anchors
        EXCEPT {_CLAIMED}
    )
"""


class Collected(NamedTuple):
    """How many old chunks, claims and reads were forgotten, and by how much the ledger shrank."""

    collected_chunks: int
    collected_claims: int
    collected_reads: int
    freed_bytes: int = 0


def collect_all(ledger: Ledger, chunk_days: float, session_days: int | None = None) -> Collected:
    """Without `session_days`, the config says which sessions are old."""
    config = config_of(ledger.root)
    has_team, forgotten = config.is_team or bool(ledger.meta["service_history"]), Forgotten(0, 0)
    days = config.retention.session_days if session_days is None else session_days
    with ledger.writing():
        before = 0 if days is None else now() - days * _DAY
        if session_days is not None or before > int(ledger.meta["retention_from"]):
            forgotten = forget_sessions(ledger, before, has_team=has_team)
        ledger.run(_UNCITED_LOCATIONS)
        touches.forget_followed(ledger)
        touches.touch(ledger, grounds.TODAY)
        return Collected(collect(ledger, chunk_days), *forgotten)


def collect(ledger: Ledger, older_than_days: float) -> int:
    """Returns how many chunks were forgotten."""
    with ledger.writing():
        unneeded = ledger.column(_UNNEEDED, now() - int(older_than_days * _DAY))
        values = as_list(unneeded)
        extracted.forget(
            ledger, ledger.column(f"SELECT serial FROM chunks WHERE chunk_id {IN_LIST}", values)
        )
        ledger.run(
            f"DELETE FROM outbox WHERE type = 'facts' AND json_extract(subject, '$[0]') {IN_LIST}",
            values,
        )
        ledger.run(f"DELETE FROM chunks WHERE chunk_id {IN_LIST}", values)
        if unneeded:
            ledger.run(
                "DELETE FROM contents WHERE content_id NOT IN (SELECT content_id FROM chunks)"
            )
        ledger.meta["collected_at"] = now()
    return len(unneeded)


def collect_if_due(ledger: Ledger) -> None:
    if now() - int(ledger.meta["collected_at"] or 0) > _DAY:
        collect_all(ledger, KEPT_DAYS.default)
