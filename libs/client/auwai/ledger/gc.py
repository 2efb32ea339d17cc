"""Forgets chunks that left the tree some time ago, unless knowledge still rests on them."""

from auwai.arguments import KEPT_DAYS
from auwai.ledger import extracted
from auwai.ledger.connection import IN_LIST, Ledger, as_list, now

_DAY = 24 * 3600 * 1000

_UNNEEDED = """
    SELECT chunk_id FROM chunks WHERE NOT current AND left_at <= ?
    EXCEPT SELECT chunk_id FROM reads
    EXCEPT SELECT chunk_id FROM sightings
    EXCEPT SELECT chunk_id FROM findings
    EXCEPT SELECT chunk_id FROM note_places
    EXCEPT SELECT chunk_id FROM facts WHERE source = 'agent'
    EXCEPT SELECT json_extract(value, '$[2][0]') FROM claims, json_each(evidence)  -- its anchor's
    EXCEPT SELECT value FROM leases, json_each(chunk_ids) WHERE NOT finished
"""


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
        collect(ledger, KEPT_DAYS.default)
