"""The anchors of all the team's notes and claims, and what has been said of where they are."""

import json
from collections.abc import Iterable, Mapping

from auwai.ledger import grounds, touches
from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai.ledger.grounds import Ground
from auwai_protocol.freshness import LOST, Cited, Placement

_FIELDS = ", ".join(f"anchors.{name}" for name in Cited._fields[:-1])


def save(ledger: Ledger, anchor_id: str, cited: Cited, rulings: list[Placement]) -> None:
    """One that comes again with no ruling may have been dropped meanwhile, with its placements."""
    is_ruled_anew = rulings != rulings_on(ledger, anchor_id)
    touches.touch(ledger, grounds.of("anchor", [anchor_id]))
    touches.touch(ledger, grounds.of("path", [cited.path] * is_ruled_anew))
    ledger.run(
        f"INSERT INTO anchors (anchor_id, {', '.join(Cited._fields[:-1])}, rulings)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (anchor_id) DO UPDATE SET"
        " rulings = excluded.rulings, told = iif(excluded.rulings = '[]', NULL, told)",
        *(anchor_id, *cited[:-1], as_list(rulings)),
    )


def drop(ledger: Ledger, anchor_id: str) -> None:
    ledger.run("DELETE FROM anchors WHERE anchor_id = ?", anchor_id)


def rulings_on(ledger: Ledger, anchor_id: str) -> list[Placement]:
    stored = ledger.column("SELECT rulings FROM anchors WHERE anchor_id = ?", anchor_id)
    return [Placement(*fields) for listed in stored for fields in json.loads(listed)]


def displaced(ledger: Ledger, touched: set[Ground] | None) -> list[tuple[Cited, Placement | None]]:
    """Those that do not lie inside a chunk of the snapshot, with what was last told of each.

    `touched` narrows them to those that it names, or whose paths it does.
    """
    narrowed, values = "1", []
    if touched is not None:
        narrowed = f"anchor_id {IN_LIST} OR anchors.path {IN_LIST}"
        values = [as_list(grounds.subjects_among(touched, kind)) for kind in ("anchor", "path")]
    rows = ledger.run(
        f"SELECT told, {_FIELDS} FROM anchors LEFT JOIN chunks USING (chunk_id) WHERE NOT coalesce("
        "   current AND anchors.end_line <= chunks.end_line - chunks.start_line + 1, 0"
        f") AND ({narrowed})",
        *values,
    )
    return [(Cited(*fields), told and Placement(*json.loads(told))) for told, *fields in rows]


def paths_of_lost(ledger: Ledger) -> set[str]:
    """Of those whose lines were not in the tree when they were last told of."""
    return set(ledger.column("SELECT DISTINCT path FROM anchors WHERE is_lost"))


def record_told(ledger: Ledger, placements: Iterable[Placement]) -> None:
    rows = [(json.dumps(each), each.anchor_id, each.freshness in LOST) for each in placements]
    ledger.run_many("UPDATE anchors SET told = ?1, is_lost = ?3 WHERE anchor_id = ?2", rows)
    ledger.run_many("UPDATE absence_notes SET told = ? WHERE use_id = ?", (r[:2] for r in rows))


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
