"""Where searches have found the lines of chunks that left the tree, until an edit bears on that.

Whenever one lapses, the path of its anchor is touched, though the edit was to another file.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from auwai.ledger import chunks, grounds, touches
from auwai.ledger.connection import IN_LIST, Ledger, as_list
from auwai.ledger.grounds import Ground
from auwai.parsing.fingerprints import OPENING_CHARS, lines_hash, opening
from auwai_protocol.terms import Freshness

# The files that once had the text of one that has changed, since it may be their new name.
_FORMER_PATHS = """
    SELECT DISTINCT old.path FROM chunks new CROSS JOIN chunks old USING (content_id)
    WHERE new.path = ?1 AND new.current AND NOT old.current AND old.path != ?1
"""


class StoredLocation(NamedTuple):
    """The outcome of a search for an anchor's lines."""

    anchor_id: str
    origin: str | None  # the anchor's chunk
    home: str  # the anchor's path
    lines_hash: str | None
    length: int
    freshness: Freshness | None  # None once a file that was searched has changed
    path: str
    start_line: int
    holder: str | None  # a chunk that has all the lines. They then count from its first.
    is_nowhere_else: bool  # no other file had the lines, and none has been given them since


def get(ledger: Ledger, anchor_id: str) -> StoredLocation | None:
    found = ledger.select(StoredLocation, "FROM locations WHERE anchor_id = ?", anchor_id)
    return next(iter(found), None)


def keep(ledger: Ledger, location: StoredLocation, rests_on: set[Ground], index_runs: str) -> None:
    """`index_runs` is as it was before the search, which is void if the tree has moved on."""

    def save() -> None:
        if ledger.meta["index_runs"] == index_runs:
            ledger.put("locations", location)
            grounds.record(ledger, "location", location.anchor_id, rests_on)
        else:
            touches.touch(ledger, grounds.of("path", [location.home]))

    ledger.write_later(save)


def follow_edits(ledger: Ledger, paths: Collection[str]) -> None:
    """Call this in the index run that has changed, added or removed these files."""
    edited = grounds.of("path", paths)
    touches.touch(ledger, edited)
    if not grounds.any_of_kind(ledger, "location", "path"):
        return
    for path in paths:
        edited |= grounds.of("path", ledger.column(_FORMER_PATHS, path))
        edited |= grounds.of("file_name", [path.rpartition("/")[2]])
        _forget(ledger, _perhaps_in(ledger, path))
    outdated = grounds.resting_on(ledger, "location", edited)
    _touch_homes(ledger, outdated)
    sql = f"UPDATE locations SET freshness = NULL WHERE anchor_id {IN_LIST}"
    ledger.run(sql, as_list(outdated))


def follow_facts(ledger: Ledger, chunk_id: str) -> None:
    """The search for lines of a chunk that this ledger never had goes by the team's facts."""
    _forget(ledger, grounds.resting_on(ledger, "location", grounds.of("chunk", [chunk_id])))


def forget_all(ledger: Ledger) -> None:
    ledger.run("DELETE FROM locations")
    touches.touch_everything(ledger)


def _perhaps_in(ledger: Ledger, path: str) -> set[str]:
    """The anchors whose lines the file has, or the text of whose chunk."""
    contents = grounds.of("content", (it.content_id for it in chunks.of_files(ledger, [path])))
    lines, starts = chunks.text_of(ledger, path).split("\n"), defaultdict(list)
    for row, line in enumerate(lines):
        starts[opening(line)].append(row)
    alike = grounds.resting_on(ledger, "location", grounds.of("opening", starts))
    sql = f"SELECT anchor_id, lines_hash, length FROM locations WHERE anchor_id {IN_LIST}"
    sought = ledger.run(sql, as_list(alike)).fetchall()
    shapes = {(wanted[:OPENING_CHARS], length) for _, wanted, length in sought}
    held = {lines_hash(lines[at : at + length]) for first, length in shapes for at in starts[first]}
    found = {anchor_id for anchor_id, wanted, _ in sought if wanted in held}
    return found | grounds.resting_on(ledger, "location", contents)


def _forget(ledger: Ledger, anchor_ids: set[str]) -> None:
    if anchor_ids:
        _touch_homes(ledger, anchor_ids)
        ledger.run(f"DELETE FROM locations WHERE anchor_id {IN_LIST}", as_list(anchor_ids))


def _touch_homes(ledger: Ledger, anchor_ids: set[str]) -> None:
    sql = f"SELECT home FROM locations WHERE anchor_id {IN_LIST}"
    touches.touch(ledger, grounds.of("path", ledger.column(sql, as_list(anchor_ids))))
