"""An extractor's `facts` event replaces what any extractor has said of its chunk.

A tree has some eight such facts for each chunk, so a chunk's are stored in one row.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import Any

from pydantic_core import to_json

from auwai_adapters.database import Connection
from auwai_ingest.merge import extracted_words
from auwai_ingest.merge.state import Merge, Sent
from auwai_ingest.tables.facts import FACTS, FactRow, PackedFact, unpacked
from auwai_protocol import coverage, ids
from auwai_protocol.events import FactsEvent
from auwai_protocol.terms import next_revision

_Latest = dict[str, tuple[int, str]]  # by fact key, the highest revision and its text


async def merge_extracted(merge: Merge, sent: list[Sent[FactsEvent]]) -> None:
    db, repo_id = merge.db, merge.repo_id
    chunk_ids = (event.data.chunk_id for event, *_ in sent)
    found = await FACTS.find(db, "chunk_id", chunk_ids, repo_id=repo_id)
    stored = [row for row in found if row.source == "extractor"]
    with_agents = {row.chunk_id for row in found if row.source == "agent"}
    held: dict[str, list[FactRow]] = defaultdict(list)
    for row in stored:
        held[row.chunk_id].append(row)
    latest = await _latest_revisions(merge, {event.data.path for event, *_ in sent})

    for each in sent:
        data = each.event.data
        old = held[data.chunk_id]
        if not each.may_create or (each.is_copy and old):  # a copy may be behind
            continue
        new = held[data.chunk_id] = _rows_after(merge, each, old, latest[data.path])
        if bool(old) != bool(new) or _substance(old) != _substance(new):
            merge.announce_extracted(data.chunk_id)
        gain = coverage.FACT if new or data.chunk_id in with_agents else 0
        merge.mark(data.chunk_id, data.content_id, lose=coverage.FACT, gain=gain)

    before = {row.serial_no: row for row in stored}
    after = {row.serial_no: row for rows in held.values() for row in rows}
    gone = [before[serial] for serial in before.keys() - after.keys()]
    await FACTS.delete(db, gone)
    await FACTS.put(db, (after[serial] for serial in sorted(after)))
    await extracted_words.remove(merge, gone)
    await extracted_words.add(merge, (after[it] for it in sorted(after.keys() - before.keys())))


async def known_digests(repo_id: str, digests: Collection[str], db: Connection) -> list[str]:
    """Those whose facts are stored as they are."""
    sql = "SELECT digest FROM facts WHERE repo_id = ? AND digest IN ?"
    return [digest for (digest,) in await db.fetch(sql, [repo_id, [*digests]])]


def _rows_after(
    merge: Merge, sent: Sent[FactsEvent], old: list[FactRow], latest: _Latest
) -> list[FactRow]:
    """Facts that have changed get new serials, so that a serial keeps its words."""
    event, data = sent.event, sent.event.data
    origin: dict[str, Any] = {
        "chunk_start": data.chunk_start,
        "snapshot": event.snapshot,
        "author": event.author,
        "principal": sent.principal,
        "last_seen": merge.now,
    }
    digest = data.digest
    if [row.digest for row in old] == [digest]:
        return [old[0]._replace(**origin)]
    earlier = {fact.fact_key: fact for fact in unpacked(old)}
    facts = []
    for key, fact in {fact.fact_key: fact for fact in data.facts}.items():
        was = earlier.get(key)
        if was and was.text == fact.text:
            revision = was.revision  # an old branch's fact does not move the count on
        else:
            revision = next_revision(latest.get(key), fact.text)
            latest[key] = revision, fact.text
        lines, first_seen = (fact.start_line, fact.end_line), was.first_seen if was else merge.now
        facts.append(PackedFact(key, revision, fact.kind, fact.text, *lines, first_seen))
    if not facts:
        return []
    row = FactRow(
        repo_id=merge.repo_id,
        serial_no=merge.next_serial(len(facts)),
        chunk_id=data.chunk_id,
        source="extractor",
        owner="",
        path=data.path,
        path_key=ids.path_key(merge.repo_id, data.path),
        digest=digest,
        earlier=to_json([*map(tuple, facts[:-1])]).decode(),
        **facts[-1]._asdict(),
        **origin,
    )
    return [row]


def _substance(rows: Iterable[FactRow]) -> dict[str, object]:
    return {fact.fact_key: fact.substance for fact in unpacked(rows)}


async def _latest_revisions(merge: Merge, paths: Iterable[str]) -> dict[str, _Latest]:
    """By path, of all the chunks that a file has had. A key is a hash of its file's path."""
    rows = await FACTS.find(merge.db, "path_key", (ids.path_key(merge.repo_id, it) for it in paths))
    latest: dict[str, _Latest] = defaultdict(dict)
    for fact in sorted(unpacked(rows), key=attrgetter("revision")):
        latest[fact.path][fact.fact_key] = fact.revision, fact.text
    return latest
