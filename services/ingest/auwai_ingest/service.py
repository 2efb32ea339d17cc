"""Which function answers which of ingest's routes."""

from functools import partial

from auwai_adapters.database import Database
from auwai_adapters.database.migrations import stored_version
from auwai_ingest.merge.note_requests import dispute, retract
from auwai_ingest.merge.sync import sync
from auwai_ingest.merge.triage import change_finding
from auwai_ingest.queries import lists
from auwai_ingest.queries.changes import changes, chunk_facts
from auwai_ingest.queries.chunks import chunk_paths, chunks
from auwai_ingest.queries.coverage import coverage
from auwai_ingest.queries.facts import facts
from auwai_ingest.queries.findings import finding, findings
from auwai_ingest.queries.note_places import note_places
from auwai_ingest.queries.notes import notes
from auwai_ingest.queries.reads import reads
from auwai_ingest.queries.summary import answers, summary
from auwai_ingest.totals.kept import KeptTotals
from auwai_protocol import routes
from auwai_protocol.routes import Caller, Nothing, PartHealth
from auwai_runtime.part import LocalPart


def ingest_part(database: Database) -> LocalPart:
    async def health(_: Caller, __: Nothing) -> PartHealth:
        version = await database.read(stored_version)
        return PartHealth(schema_version=version, database=database.name)

    part = LocalPart("ingest")
    database.on_commit.append(part.commit_sizes.observe)
    part.add(routes.SYNC, partial(sync, database))
    part.add(routes.FACTS, partial(facts, database))
    part.add(routes.FINDINGS, partial(findings, database))
    part.add(routes.FINDING, partial(finding, database))
    part.add(routes.NOTES, partial(notes, database))
    part.add(routes.CLAIMS, partial(lists.claims, database))
    part.add(routes.PLANS, partial(lists.plans, database))
    part.add(routes.SNAPSHOTS, partial(lists.snapshots, database))
    part.add(routes.BRANCHES, partial(lists.branches, database))
    part.add(routes.REPOS, partial(lists.repos, database))
    part.add(routes.COVERAGE, partial(coverage, database, KeptTotals(database)))
    part.add(routes.CHANGES, partial(changes, database))
    part.add(routes.CHUNK_FACTS, partial(chunk_facts, database))
    part.add(routes.SUMMARY, partial(summary, database))
    part.add(routes.CHUNKS, partial(chunks, database))
    part.add(routes.ANSWERS, partial(answers, database))
    part.add(routes.READS, partial(reads, database))
    part.add(routes.SET_FINDING_STATUS, partial(change_finding, database))
    part.add(routes.EDIT_FINDING, partial(change_finding, database))
    part.add(routes.COMMENT_ON_FINDING, partial(change_finding, database))
    part.add(routes.NOTE_PLACES, partial(note_places, database))
    part.add(routes.DISPUTE_NOTE, partial(dispute, database))
    part.add(routes.RETRACT_NOTE, partial(retract, database))
    part.add(routes.CHUNK_PATHS, partial(chunk_paths, database))
    part.add(routes.PART_HEALTH, health)
    return part
