"""An agent's `facts` event replaces its own facts on a chunk, and touches no others."""

from collections import defaultdict
from operator import attrgetter

from auwai_ingest.merge.note_rows import derive_notes, purged_among
from auwai_ingest.merge.provenance import Provenance
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.facts import FACT_WORDS, FACTS, FactRow
from auwai_ingest.tables.notes import NOTES, NoteRow
from auwai_protocol import coverage, ids
from auwai_protocol.events import FactsEvent
from auwai_protocol.payloads import FactData
from auwai_protocol.terms import next_revision


async def merge_facts(merge: Merge, sent: list[Sent[FactsEvent]]) -> None:
    chunk_ids = {event.data.chunk_id for event, *_ in sent}
    stored = await FACTS.find(merge.db, "chunk_id", chunk_ids, repo_id=merge.repo_id)
    held: dict[str, dict[str, dict[str, FactRow]]] = defaultdict(lambda: defaultdict(dict))
    for row in stored:
        held[row.chunk_id][row.owner][row.fact_key] = row
    latest = await _latest_revisions(merge, sent)
    note_ids = {_note_id(event, fact) for event, *_ in sent for fact in event.data.facts}
    purged, provenance = await purged_among(merge, note_ids), await Provenance.of(merge, note_ids)
    notes = await NOTES.find(merge.db, "note_id", note_ids, repo_id=merge.repo_id)
    states = {note.note_id: note.state for note in notes}

    for each in (it for it in sent if it.may_create):
        event, principal, data = each.event, each.principal, each.event.data
        owner = ids.digest(principal, event.author)
        old = held[data.chunk_id][owner]
        new = dict(old) if each.is_copy else {}  # a copy may be behind, so it only adds
        for fact in {fact.fact_key: fact for fact in data.facts}.values():
            note_id, earlier = _note_id(event, fact), old.get(fact.fact_key)
            is_behind = each.is_copy and (earlier or states.get(note_id) == "retracted")
            if note_id in purged or is_behind:
                continue
            if not (each.is_copy and note_id in states):
                provenance.record(note_id, each, is_new=note_id not in states)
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
        if old.keys() != new.keys() or any(old[k].substance != new[k].substance for k in new):
            merge.announce("facts", data.chunk_id)
        gain = coverage.FACT if any(held[data.chunk_id].values()) else 0
        merge.mark(data.chunk_id, data.content_id, lose=coverage.FACT, gain=gain)

    kept = [row for owners in held.values() for rows in owners.values() for row in rows.values()]
    await save_facts(merge, stored, kept)
    await provenance.save()


async def save_facts(merge: Merge, stored: list[FactRow], kept: list[FactRow]) -> None:
    """Put `kept` in place of `stored`, which is all the facts of some chunks."""
    before, after = ({row.serial_no: row.text for row in rows} for rows in (stored, kept))
    await FACTS.delete(merge.db, (row for row in stored if row.serial_no not in after))
    await FACTS.put(merge.db, sorted(set(kept) - set(stored)))
    await merge.reindex(FACT_WORDS, before, after)
    of_agents = ([row for row in rows if row.source == "agent"] for rows in (stored, kept))
    await derive_notes(merge, *of_agents)


async def remove_fact(merge: Merge, note: NoteRow) -> None:
    """Remove the agent's fact that a note stands for, if it does."""
    if note.kind != "fact":
        return
    db, repo_id = merge.db, merge.repo_id
    # The id is a hash, and the note may have been retracted or anchored anew since.
    by_author = await FACTS.find(db, "author", [note.author], repo_id=repo_id, source="agent")
    for chunk_id in {fact.chunk_id for fact in by_author if fact.note_id == note.note_id}:
        stored = await FACTS.find(db, "chunk_id", [chunk_id], repo_id=repo_id)
        kept = [fact for fact in stored if fact.source != "agent" or fact.note_id != note.note_id]
        await save_facts(merge, stored, kept)
        merge.announce("facts", chunk_id)
        merge.mark(chunk_id, None, lose=0 if kept else coverage.FACT)


def _note_id(event: FactsEvent, fact: FactData) -> str:
    return ids.fact_note_id(event.data.chunk_id, fact.fact_key, event.author)


async def _latest_revisions(
    merge: Merge, sent: list[Sent[FactsEvent]]
) -> dict[tuple[str, str], tuple[int, str]]:
    """The highest revision of each key and its text, on whichever chunk, by owner and key."""
    keys = (fact.fact_key for event, *_ in sent for fact in event.data.facts)
    # By key alone: given the repository too, a planner without statistics scans all its facts.
    rows = await FACTS.find(merge.db, "fact_key", keys)
    return {
        (row.owner, row.fact_key): (row.revision, row.text)
        for row in sorted(rows, key=attrgetter("revision"))
        if row.repo_id == merge.repo_id
    }
