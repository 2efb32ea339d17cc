"""Makes notes of the findings, summaries and facts in a ledger of schema version 1."""

import json

from auwai.ledger import chunks, facts, findings, notes, outbox
from auwai.ledger.connection import Ledger
from auwai.ledger.facts import StoredFact
from auwai.ledger.leases import Lease
from auwai.parsing.fingerprints import lines_hash


def make_notes(ledger: Ledger) -> None:
    read_whole = {
        lease.summary_id: read
        for lease in ledger.select(Lease, "FROM leases")
        for read in [[chunks.last_known(ledger, each) for each in json.loads(lease.chunk_ids)]]
        if lease.delivered_lines >= sum(chunk.length if chunk else 1 for chunk in read)
    }
    for finding in list(findings.matching(ledger)):
        if finding.finding_id in read_whole:
            finding = finding._replace(kind="summary")
            outbox.post(ledger, "finding", finding.finding_id)
        findings.store(ledger, finding)
        if finding.kind == "summary" and (note := notes.get(ledger, finding.finding_id)):
            citations = notes.summary_citations(filter(None, read_whole[note.note_id]))
            notes.save(ledger, note._replace(citations=citations, version=1))
    for fact in ledger.select(StoredFact, "FROM facts WHERE source = 'agent'"):
        note = facts.as_note(ledger, fact)
        if fact.principal is None and (chunk := chunks.last_known(ledger, fact.chunk_id)):
            lines = chunks.lines_of(ledger, chunk)[fact.start_line - 1 : fact.end_line]
            cited = note.citations[0]._replace(lines_hash=lines_hash(lines))
            note = note._replace(citations=[cited], version=1)
        notes.save(ledger, note)
