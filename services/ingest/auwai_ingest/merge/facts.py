"""A `facts` event replaces a chunk's facts from one source and owner, and touches no others."""

from collections import defaultdict
from operator import attrgetter

from auwai_ingest.merge.note_rows import derive_notes, purged_among
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables import FACT_WORDS, FACTS, FactRow
from auwai_protocol import coverage, ids
from auwai_protocol.events import FactData, FactsEvent
from auwai_protocol.terms import next_revision

# What a puller would notice. Republishing the same facts changes none of it.
_substance = attrgetter("kind", "text", "path", "start_line", "end_line")


async def merge_facts(merge: Merge, sent: list[Sent[FactsEvent]]) -> None:
    chunk_ids = {event.data.chunk_id for event, _ in sent}
    stored = await FACTS.find(merge.db, "chunk_id", chunk_ids, repo_id=merge.repo_id)
    held: dict[str, dict[str, dict[str, FactRow]]] = defaultdict(lambda: defaultdict(dict))
    for row in stored:
        held[row.chunk_id][row.owner][row.fact_key] = row
    latest = await _latest_revisions(merge, sent)
    note_ids = {_note_id(event, fact) for event, _ in sent for fact in event.data.facts}
    purged = await purged_among(merge, set(filter(None, note_ids)))

    for event, principal in sent:
        data = event.data
        owner = ids.digest(principal, event.author) if data.source == "agent" else ""
        old, new = held[data.chunk_id][owner], {}
        for fact in {fact.fact_key: fact for fact in data.facts}.values():
            if _note_id(event, fact) in purged:
                continue
            earlier = old.get(fact.fact_key)
            if earlier and earlier.text == fact.text:
                revision = earlier.revision  # an old branch's fact does not move the count on
            else:
                revision = next_revision(latest.get((owner, fact.fact_key)), fact.text)
                latest[owner, fact.fact_key] = revision, fact.text
            new[fact.fact_key] = FactRow(
                repo_id=merge.repo_id,
                serial_no=earlier.serial_no if earlier else merge.next_serial(),
                chunk_id=data.chunk_id,
                source=data.source,
                owner=owner,
                revision=revision,
                path=data.path,
                chunk_start=data.chunk_start,
                snapshot=event.snapshot,
                author=event.author,
                principal=principal,
                first_seen=earlier.first_seen if earlier else merge.now,
                last_seen=merge.now,
                **vars(fact),
            )
        held[data.chunk_id][owner] = new
        if old.keys() != new.keys() or any(_substance(old[k]) != _substance(new[k]) for k in new):
            merge.announce("facts", data.chunk_id)
        gain = coverage.FACT if any(held[data.chunk_id].values()) else 0
        merge.mark(data.chunk_id, data.content_id, lose=coverage.FACT, gain=gain)

    kept = [row for owners in held.values() for rows in owners.values() for row in rows.values()]
    await save_facts(merge, stored, kept)


async def save_facts(merge: Merge, stored: list[FactRow], kept: list[FactRow]) -> None:
    """Put `kept` in place of `stored`, which is all the facts of some chunks."""
    before, after = ({row.serial_no: row.text for row in rows} for rows in (stored, kept))
    await FACTS.delete(merge.db, (row for row in stored if row.serial_no not in after))
    await FACTS.put(merge.db, sorted(set(kept) - set(stored)))
    await merge.reindex(FACT_WORDS, before, after)
    of_agents = ([row for row in rows if row.source == "agent"] for rows in (stored, kept))
    await derive_notes(merge, *of_agents)


def _note_id(event: FactsEvent, fact: FactData) -> str | None:
    """An extracted fact is not a note."""
    if event.data.source != "agent":
        return None
    return ids.fact_note_id(event.data.chunk_id, fact.fact_key, event.author)


async def _latest_revisions(
    merge: Merge, sent: list[Sent[FactsEvent]]
) -> dict[tuple[str, str], tuple[int, str]]:
    """The highest revision of each key and its text, on whichever chunk, by owner and key."""
    keys = (fact.fact_key for event, _ in sent for fact in event.data.facts)
    # By key alone: given the repository too, a planner without statistics scans all its facts.
    rows = await FACTS.find(merge.db, "fact_key", keys)
    return {
        (row.owner, row.fact_key): (row.revision, row.text)
        for row in sorted(rows, key=attrgetter("revision"))
        if row.repo_id == merge.repo_id
    }
