"""The anchors that ledgers are asked to look for, and the `placements` event that answers."""

import json
from collections import defaultdict
from collections.abc import Iterable

from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.notes import ANCHORS, PLACEMENTS, AnchorRow, PlacementRow
from auwai_protocol.events import PlacementsEvent
from auwai_protocol.freshness import LOST, Cited, Placement

_Question = tuple[str, str]  # an anchor's id, and the file at its path


async def add_anchors(merge: Merge, cited: Iterable[Cited]) -> None:
    """A summary's citations need none, as the service can judge those by their chunks."""
    wanted = {it.anchor_id: it for it in cited if it.path and not it.contents}
    known = await ANCHORS.find(merge.db, "anchor_id", wanted, repo_id=merge.repo_id)
    new = sorted(wanted.keys() - {row.anchor_id for row in known})
    rows = [AnchorRow(merge.repo_id, key, json.dumps(wanted[key][:-1])) for key in new]
    await ANCHORS.put(merge.db, (row._replace(cited_at=merge.now) for row in known + rows))
    for anchor_id in new:
        merge.announce("anchors", anchor_id)


async def merge_placements(merge: Merge, sent: list[Sent[PlacementsEvent]]) -> None:
    for each in sent:
        await _store(merge, [Placement(**vars(it)) for it in each.event.data.placements])


async def _store(merge: Merge, found: list[Placement]) -> None:
    if not found:
        return
    stored = await PLACEMENTS.select(
        merge.db,
        "WHERE repo_id = ? AND anchor_id IN ? AND home IN ?",
        [merge.repo_id, sorted({it.anchor_id for it in found}), sorted({it.home for it in found})],
    )
    answers: dict[_Question, dict[str, PlacementRow]] = defaultdict(dict)
    for row in stored:
        answers[row.anchor_id, row.home][row.placement_key] = row
    for placement in found:
        _weigh(merge, answers[placement.anchor_id, placement.home], placement)
    changed = sorted({row for rows in answers.values() for row in rows.values()} - set(stored))
    await PLACEMENTS.put(merge.db, changed)
    ruled = {row.anchor_id for row in changed if row.is_ruling}
    for anchor in await ANCHORS.find(merge.db, "anchor_id", ruled, repo_id=merge.repo_id):
        merge.announce("anchors", anchor.anchor_id)


def _weigh(merge: Merge, rows: dict[str, PlacementRow], new: Placement) -> None:
    """Where ledgers disagree, what stands is a ruling, which they all pull and then say too."""
    row = PlacementRow(merge.repo_id, new.key, *new[:-1], int(new.had_text), 0, merge.now)
    if old := rows.get(new.key):
        is_ruling = int(old.is_ruling or old.placement.verdict != new.verdict)
        row = (row if _outweighs(new, old.placement) else old)._replace(is_ruling=is_ruling)
    rows[new.key] = row
    if len({it.path for it in rows.values()}) > 1:
        rows |= {key: it._replace(is_ruling=1) for key, it in rows.items()}


def _outweighs(new: Placement, old: Placement) -> bool:
    """The first answer stands, unless a later one knew the old text and it did not.

    Lines that one branch has deleted are gone, though another never had them.
    """
    if {new.freshness, old.freshness} == {*LOST}:
        return new.freshness == "gone"
    return new.had_text > old.had_text
