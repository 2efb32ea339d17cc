"""The anchors of all the team's notes and claims, and what has been said of where they are."""

import json
from collections.abc import Iterable, Mapping

from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai_protocol.freshness import Cited, Placement

_FIELDS = ", ".join(f"anchors.{name}" for name in Cited._fields[:-1])


def save(ledger: Ledger, anchor_id: str, cited: Cited, rulings: Iterable[Placement]) -> None:
    ledger.run(
        f"INSERT INTO anchors (anchor_id, {', '.join(Cited._fields[:-1])}, rulings)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (anchor_id) DO UPDATE SET rulings = excluded.rulings",
        *(anchor_id, *cited[:-1], as_list(rulings)),
    )


def rulings_on(ledger: Ledger, anchor_id: str) -> list[Placement]:
    stored = ledger.column("SELECT rulings FROM anchors WHERE anchor_id = ?", anchor_id)
    return [Placement(*fields) for listed in stored for fields in json.loads(listed)]


def displaced(ledger: Ledger, *, only_unsure: bool) -> list[tuple[Cited, Placement | None]]:
    """Those that do not lie inside a chunk of the snapshot, with what was last told of each.

    `only_unsure` leaves out those that have been told of by this ledger with their old text.
    """
    rows = ledger.run(
        f"SELECT told, {_FIELDS} FROM anchors LEFT JOIN chunks USING (chunk_id) WHERE NOT coalesce("
        "   current AND anchors.end_line <= chunks.end_line - chunks.start_line + 1, 0"
        ") AND (NOT ? OR told IS NULL OR serial IS NULL)",
        only_unsure,
    )
    return [(Cited(*fields), told and Placement(*json.loads(told))) for told, *fields in rows]


def record_told(ledger: Ledger, placements: Iterable[Placement]) -> None:
    rows = [(json.dumps(each), each.anchor_id) for each in placements]
    ledger.run_many("UPDATE anchors SET told = ? WHERE anchor_id = ?", rows)
    ledger.run_many("UPDATE absence_notes SET told = ? WHERE use_id = ?", rows)


def forget_told(ledger: Ledger) -> None:
    ledger.run("UPDATE anchors SET told = NULL")
    ledger.run("UPDATE absence_notes SET told = NULL")
    ledger.run("DELETE FROM meta WHERE key GLOB 'published_placements*'")


def watch_for_uses(ledger: Ledger, use_ids: Mapping[str, str]) -> None:
    """Of the notes that claim an absence, by their ids."""
    ledger.run(f"DELETE FROM absence_notes WHERE note_id {IN_LIST}", as_list(use_ids))
    ledger.run_many("INSERT INTO absence_notes VALUES (?, ?, NULL)", use_ids.items())


def watched_for_uses(ledger: Ledger) -> dict[str, Placement | None]:
    rows = ledger.run("SELECT note_id, told FROM absence_notes")
    return {note_id: told and Placement(*json.loads(told)) for note_id, told in rows}
