"""The rows that ingest reads and writes. `auwai_adapters.database.schema` creates their tables."""

from typing import Any

from auwai_adapters.database import Table
from auwai_ingest.tables import facts, notes, reads, repos, trees

ALL_TABLES: tuple[Table[Any], ...] = (
    *(repos.REPOS, repos.SEEN_EVENTS, repos.CHANGE_FEED, reads.READS, reads.COVERAGE, trees.PLANS),
    *(trees.SNAPSHOTS, trees.SNAPSHOT_PARTS, trees.SNAPSHOT_SHARDS, trees.SHARD_FILES),
    *(trees.FILE_CHUNKS, trees.OTHER_CUTS, trees.OVERLAPS, facts.FACTS, facts.FACT_WORDS),
    *(notes.FINDINGS, notes.FINDING_WORDS, notes.CLAIMS, notes.CLAIM_CHUNKS, notes.NOTES),
    *(notes.NOTE_WORDS, notes.DISPUTES, notes.HISTORY, notes.ANCHORS, notes.PLACEMENTS),
    *(trees.BRANCHES, repos.EPOCHS, repos.RESENT),
)
