"""Tells the service what has become of the team's anchors in this tree, since it has no source."""

from collections.abc import Iterator
from typing import NamedTuple

from auwai.anchors.locating import past_of, placement_of
from auwai.anchors.location import Anchor
from auwai.ledger import Ledger, anchors, files, grounds, notes, touches
from auwai.ledger.grounds import Ground
from auwai.notes.grounds import of_absences, of_notes
from auwai.notes.note import LocatedNote
from auwai_protocol import ids
from auwai_protocol.freshness import Placement


class Survey(NamedTuple):
    """The placements that the service has not had from this ledger, and what they depend on."""

    news: list[Placement]
    stamps: dict[str, str]  # for `meta`, once they are sent


def survey(ledger: Ledger) -> Survey:
    """Only the anchors that are new, or that an edit or a commit bears on, are looked for."""
    _watch_new_notes(ledger)
    with ledger.reading():
        touched, place = touches.since(ledger, "published_placements_to")
        stamps = {"published_placements_to": str(place)} | _standing_in_git(ledger)
        if all(ledger.meta[key] == value for key, value in stamps.items()) and touched is not None:
            return Survey([], {})
        if touched is not None:
            touched |= _with_other_history(ledger, stamps["published_placements_head"])
        displaced = anchors.displaced(ledger, touched)
        found = [(placement_of(ledger, Anchor.of(cited)), told) for cited, told in displaced]
        found += _new_uses(ledger, touched)
        return Survey([now for now, told in found if now != told], stamps)


def _standing_in_git(ledger: Ledger) -> dict[str, str]:
    """Git is asked only when the snapshot's labels show that something has happened there."""
    labels, head = ledger.meta["published_labels"], ledger.meta["published_placements_head"]
    if labels != ledger.meta["published_placements_labels"]:
        head = past_of(ledger).head or ""
    return {"published_placements_labels": labels, "published_placements_head": head}


def _with_other_history(ledger: Ledger, head: str) -> set[Ground]:
    """History tells lines that have gone from those that were never on this branch."""
    earlier = ledger.meta["published_placements_head"]
    if head == earlier or not (lost := anchors.paths_of_lost(ledger)):
        return set()
    changed = past_of(ledger).paths_changed_since(earlier)
    return grounds.of("path", lost if changed is None else lost & changed)


def _watch_new_notes(ledger: Ledger) -> None:
    last, new = notes.stored_after(ledger, int(ledger.meta["notes_watched"] or 0))
    if new:
        watched = (it for it in new if any(of_absences(part.text) for part in it.parts))
        use_ids = {note.note_id: ids.new_use_id(note.note_id, note.version) for note in watched}
        with ledger.writing():
            anchors.watch_for_uses(ledger, use_ids)
            for note_id in use_ids:
                grounds.record(ledger, "absence", note_id, of_notes(ledger, [note_id]))
            touches.touch(ledger, grounds.of("note", use_ids))
            ledger.meta["notes_watched"] = last


def _new_uses(
    ledger: Ledger, touched: set[Ground] | None
) -> Iterator[tuple[Placement, Placement | None]]:
    """A note that claims an absence is outdated in any snapshot with the file that has a use."""
    told = anchors.watched_for_uses(ledger)
    due = set(told)
    if touched is not None:
        due &= touches.affected(ledger, "absence", touched)
        due |= {key for key, it in told.items() if it and grounds.of("path", [it.path]) & touched}
    for note in notes.by_ids(ledger, due):
        if use := LocatedNote(ledger, note).new_use:
            use_id, file_id = (
                ids.new_use_id(note.note_id, note.version),
                files.id_of(ledger, use.path),
            )
            yield Placement(use_id, "", file_id, "changed", *use, True), told[note.note_id]
