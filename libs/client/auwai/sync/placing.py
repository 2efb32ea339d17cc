"""Tells the service what has become of the team's anchors in this tree, since it has no source."""

from collections.abc import Iterator
from typing import NamedTuple

from auwai.anchors.locating import placement_of
from auwai.anchors.location import Anchor
from auwai.ledger import Ledger, anchors, files, notes
from auwai.notes.note import LocatedNote
from auwai.references.absence_claims import absences_in
from auwai_protocol import ids
from auwai_protocol.freshness import Placement


class Survey(NamedTuple):
    """The placements that the service has not had from this ledger, and what they depend on."""

    news: list[Placement]
    stamps: dict[str, str]  # for `meta`, once they are sent


def survey(ledger: Ledger) -> Survey:
    """A search for lines that this ledger never had goes by pulled facts too."""
    meta = ledger.meta
    _watch_new_notes(ledger)
    with ledger.reading():
        tree = ids.digest(meta["snapshot"], meta["published_labels"])
        pulled = ids.digest(meta["service_cursor_anchors"], meta["service_cursor_facts"])
        stamps = {"published_placements": tree, "published_placements_after": pulled}
        stamps["published_placements_notes"] = meta["notes_watched"]
        if all(meta[key] == value for key, value in stamps.items()):
            return Survey([], {})
        is_same_tree = meta["published_placements"] == tree
        displaced = anchors.displaced(ledger, only_unsure=is_same_tree)
        found = [(placement_of(ledger, Anchor.of(cited)), told) for cited, told in displaced]
        return Survey([now for now, told in (*found, *_new_uses(ledger)) if now != told], stamps)


def _watch_new_notes(ledger: Ledger) -> None:
    last, new = notes.stored_after(ledger, int(ledger.meta["notes_watched"] or 0))
    if new:
        watched = (it for it in new if any(absences_in(part.text) for part in it.parts))
        use_ids = {note.note_id: ids.new_use_id(note.note_id, note.version) for note in watched}
        with ledger.writing():
            anchors.watch_for_uses(ledger, use_ids)
            ledger.meta["notes_watched"] = last


def _new_uses(ledger: Ledger) -> Iterator[tuple[Placement, Placement | None]]:
    """A note that claims an absence is outdated in any snapshot with the file that has a use."""
    told = anchors.watched_for_uses(ledger)
    for note in notes.by_ids(ledger, told):
        if use := LocatedNote(ledger, note).new_use:
            use_id, file_id = (
                ids.new_use_id(note.note_id, note.version),
                files.id_of(ledger, use.path),
            )
            yield Placement(use_id, "", file_id, "changed", *use, True), told[note.note_id]
