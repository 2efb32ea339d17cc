"""What has become of whole notes in a snapshot: of their lines, and of what else they rest on."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from auwai_adapters.database import Connection
from auwai_ingest.queries.freshness import Location, locate, placements_in
from auwai_ingest.tables.notes import DISPUTES, FINDINGS, NOTES, NoteRow
from auwai_protocol import ids
from auwai_protocol.freshness import HOLDING, freshness_of
from auwai_protocol.note_text import MOST_RELAYED, notes_named_in
from auwai_protocol.terms import ServiceFreshness

_STARTING_WITH = "WHERE repo_id = ? AND note_id >= ? AND note_id < ? AND state = 'live' LIMIT 5"


class NoteState(NamedTuple):
    """A note's freshness, and the location of each of its citations."""

    freshness: ServiceFreshness
    locations: list[Location]


class NoteJudge:
    """Judges the notes of one repository against one snapshot."""

    def __init__(self, db: Connection, repo_id: str, snapshot: str | None) -> None:
        self._db, self._repo_id, self._snapshot = db, repo_id, snapshot

    async def states(
        self, rows: Sequence[NoteRow], relayed: dict[str, ServiceFreshness] | None = None
    ) -> list[NoteState]:
        db, repo_id, snapshot = self._db, self._repo_id, self._snapshot
        recorded = [row.recorded for row in rows]
        found = await locate(db, repo_id, snapshot, (it for each in recorded for it in each))
        use_ids = [ids.new_use_id(row.note_id, row.version) for row in rows]
        used = await placements_in(db, repo_id, snapshot or "", dict.fromkeys(use_ids, ""))
        states = []
        for row, cited, use_id in zip(rows, recorded, use_ids, strict=True):
            locations = [found[each] for each in cited]
            freshness = freshness_of(each.freshness for each in locations)
            if freshness in HOLDING:
                sources = await self._sources(row, {} if relayed is None else relayed)
                if use_id in used or "changed" in sources:
                    freshness = "changed"
                elif "unjudged" in sources:
                    freshness = "unjudged"
            states.append(NoteState(freshness, locations))
        return states

    async def _sources(
        self, row: NoteRow, relayed: dict[str, ServiceFreshness]
    ) -> set[ServiceFreshness]:
        """How each note that this one relays stands. Notes may relay each other in a circle."""
        texts = (it["text"] for it in json.loads(row.parts or "[]") if it["status"] == "relayed")
        named = notes_named_in(" ".join(texts))
        for prefix in (it for it in named if it not in relayed):
            relayed[prefix] = "fresh" if len(relayed) < MOST_RELAYED else "changed"
            if relayed[prefix] == "fresh":
                states = {
                    it.freshness for it in await self.states(await self._usable(prefix), relayed)
                }
                if states.isdisjoint(HOLDING):
                    relayed[prefix] = "unjudged" if "unjudged" in states else "changed"
        return {relayed[prefix] for prefix in named}

    async def _usable(self, prefix: str) -> list[NoteRow]:
        db, repo_id = self._db, self._repo_id
        rows = await NOTES.select(db, _STARTING_WITH, [repo_id, prefix, prefix + "\U0010ffff"])
        note_ids = [row.note_id for row in rows]
        barred = {
            it.note_id for it in await DISPUTES.find(db, "note_id", note_ids, repo_id=repo_id)
        }
        for finding in await FINDINGS.find(db, "finding_id", note_ids, repo_id=repo_id):
            if finding.kind == "finding" and finding.status != "open" and not finding.with_fix:
                barred.add(finding.finding_id)
        return [row for row in rows if row.note_id not in barred]
