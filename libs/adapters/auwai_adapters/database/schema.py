"""The service's schema, as numbered migrations. Once released, a migration never changes.

A statement names its column types by placeholder, and each database fills in its own:
`{id}` holds up to 128 characters, `{repo}` 255 and `{hash}` 32, all compared exactly; `{int}` has
64 bits. Keys are kept within the 3,072 bytes of an InnoDB index. Times are Unix milliseconds.
"""

from collections.abc import Awaitable, Callable
from itertools import groupby
from typing import NamedTuple

from auwai_adapters.database import earlier_facts, earlier_notes, earlier_trees
from auwai_adapters.database.connection import Connection
from auwai_protocol import ids
from auwai_protocol.words import index_words


class Migration(NamedTuple):
    """One numbered change to the schema, as steps in SQL or in Python."""

    version: int
    name: str
    steps: tuple[str | Callable[[Connection], Awaitable[None]], ...]

    @property
    def checksum(self) -> str:
        """Covers the words of each statement, and the name of each step written in Python."""
        steps = (" ".join(s.split()) if isinstance(s, str) else s.__name__ for s in self.steps)
        return ids.digest(*steps)


_INITIAL = (
    # `last_serial` numbers a repository's rows and changes. Its row stays locked until the commit,
    # so serials become visible in order. `history` tells this database's serials from another's.
    """CREATE TABLE repos (
        repo_id {repo} NOT NULL PRIMARY KEY, history {hash} NOT NULL, last_serial {int} NOT NULL
    ) {narrow_table}""",
    """CREATE TABLE seen_events (
        repo_id {repo} NOT NULL, event_id {id} NOT NULL, seen_at {int} NOT NULL,
        PRIMARY KEY (repo_id, event_id)
    ) {narrow_table}""",
    """CREATE TABLE change_feed (
        repo_id {repo} NOT NULL, kind {hash} NOT NULL, subject {id} NOT NULL,
        serial_no {int} NOT NULL,
        PRIMARY KEY (repo_id, kind, subject)
    ) {narrow_table}""",
    "CREATE INDEX change_feed_in_order ON change_feed (repo_id, serial_no)",
    "CREATE INDEX change_feed_by_kind ON change_feed (repo_id, kind, serial_no)",
    """CREATE TABLE snapshots (
        repo_id {repo} NOT NULL, snapshot {id} NOT NULL, serial_no {int} NOT NULL,
        chunker_version {int} NOT NULL, git_commit {id}, committed_at {int} NOT NULL,
        branch {text}, dirty {int} NOT NULL, default_branch {int} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, published_at {int} NOT NULL,
        PRIMARY KEY (repo_id, snapshot)
    ) {table}""",
    "CREATE INDEX snapshots_in_order ON snapshots (repo_id, serial_no)",
    """CREATE INDEX snapshots_of_mainline
        ON snapshots (repo_id, default_branch, dirty, committed_at, serial_no)""",
    """CREATE TABLE snapshot_parts (
        repo_id {repo} NOT NULL, upload {hash} NOT NULL, part {int} NOT NULL,
        file_ids {text} NOT NULL, received_at {int} NOT NULL,
        PRIMARY KEY (repo_id, upload, part)
    ) {table}""",
    """CREATE TABLE snapshot_shards (
        repo_id {repo} NOT NULL, snapshot {id} NOT NULL, slot {int} NOT NULL,
        shard_id {hash} NOT NULL,
        PRIMARY KEY (repo_id, snapshot, slot)
    ) {narrow_table}""",
    """CREATE TABLE shard_files (
        repo_id {repo} NOT NULL, shard_id {hash} NOT NULL, file_id {hash} NOT NULL,
        path {text} NOT NULL,
        PRIMARY KEY (repo_id, shard_id, file_id)
    ) {narrow_table}""",
    """CREATE TABLE file_chunks (
        repo_id {repo} NOT NULL, file_id {hash} NOT NULL, chunk_id {id} NOT NULL,
        slot {int} NOT NULL, content_id {id} NOT NULL,
        start_line {int} NOT NULL, end_line {int} NOT NULL, tokens {int} NOT NULL,
        PRIMARY KEY (repo_id, file_id, chunk_id)
    ) {narrow_table}""",
    "CREATE INDEX file_chunks_by_chunk ON file_chunks (repo_id, chunk_id, slot, start_line)",
    "CREATE INDEX file_chunks_by_content ON file_chunks (repo_id, content_id)",
    """CREATE TABLE facts (
        repo_id {repo} NOT NULL, serial_no {int} NOT NULL, chunk_id {id} NOT NULL,
        source {hash} NOT NULL, owner {hash} NOT NULL, kind {id} NOT NULL, text {text} NOT NULL,
        path {text} NOT NULL, start_line {int} NOT NULL, end_line {int} NOT NULL,
        chunk_start {int} NOT NULL, snapshot {id} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, created_at {int} NOT NULL,
        PRIMARY KEY (repo_id, serial_no)
    ) {table}""",
    "CREATE INDEX facts_by_chunk ON facts (repo_id, chunk_id, serial_no)",
    """CREATE TABLE fact_words (
        repo_id {repo} NOT NULL, word {id} NOT NULL, serial_no {int} NOT NULL,
        PRIMARY KEY (repo_id, word, serial_no)
    ) {narrow_table}""",
    """CREATE TABLE chunk_reads (
        repo_id {repo} NOT NULL, chunk_id {id} NOT NULL, reader {hash} NOT NULL,
        complete {int} NOT NULL, session {id} NOT NULL, snapshot {id} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, read_at {int} NOT NULL,
        PRIMARY KEY (repo_id, chunk_id, reader)
    ) {table}""",
    """CREATE TABLE coverage (
        coverage_key {hash} NOT NULL PRIMARY KEY, repo_id {repo} NOT NULL, chunk_id {id} NOT NULL,
        content_id {id}, flags {int} NOT NULL
    ) {narrow_table}""",
    "CREATE INDEX coverage_by_content ON coverage (repo_id, content_id, chunk_id, flags)",
    """CREATE TABLE findings (
        repo_id {repo} NOT NULL, finding_id {id} NOT NULL, serial_no {int} NOT NULL,
        text {text} NOT NULL, severity {hash} NOT NULL,
        status {hash} NOT NULL, status_version {int} NOT NULL,
        chunk_id {id}, content_id {id}, path {text}, start_line {int}, end_line {int},
        chunk_start {int} NOT NULL, lines_hash {id}, snapshot {id} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, created_at {int} NOT NULL,
        PRIMARY KEY (repo_id, finding_id)
    ) {table}""",
    "CREATE INDEX findings_in_order ON findings (repo_id, serial_no)",
    "CREATE INDEX findings_by_chunk ON findings (repo_id, chunk_id, serial_no)",
    """CREATE TABLE finding_words (
        repo_id {repo} NOT NULL, word {id} NOT NULL, serial_no {int} NOT NULL,
        PRIMARY KEY (repo_id, word, serial_no)
    ) {narrow_table}""",
    """CREATE TABLE plans (
        repo_id {repo} NOT NULL, plan_id {id} NOT NULL, serial_no {int} NOT NULL,
        pack {id} NOT NULL, context_window {int} NOT NULL, chunker_version {int} NOT NULL,
        segments {int} NOT NULL, chunks {int} NOT NULL, tokens {int} NOT NULL,
        snapshot {id} NOT NULL, author {id} NOT NULL, principal {id} NOT NULL,
        created_at {int} NOT NULL,
        PRIMARY KEY (repo_id, plan_id)
    ) {table}""",
    "CREATE INDEX plans_in_order ON plans (repo_id, serial_no)",
    # A job is `live` until it ends, and can be claimed once `available_at` has passed: that is its
    # creation, the end of its backoff, or the end of its lease.
    """CREATE TABLE jobs (
        serial_no {serial}, job_id {hash} NOT NULL, repo_id {repo} NOT NULL, kind {id} NOT NULL,
        plan_id {id}, dedupe_key {id}, payload {text} NOT NULL, priority {int} NOT NULL,
        max_attempts {int} NOT NULL, created_at {int} NOT NULL,
        status {hash} NOT NULL, live {int} NOT NULL, available_at {int} NOT NULL,
        attempts {int} NOT NULL, worker {id}, principal {id},
        lease_token {hash}, lease_millis {int} NOT NULL, result {text} NOT NULL,
        updated_at {int} NOT NULL
    ) {table}""",
    "CREATE UNIQUE INDEX jobs_by_id ON jobs (job_id)",
    "CREATE INDEX jobs_to_claim ON jobs (live, priority DESC, serial_no)",
    "CREATE INDEX jobs_to_claim_by_repo ON jobs (repo_id, live, priority DESC, serial_no)",
    "CREATE INDEX jobs_in_order ON jobs (repo_id, serial_no)",
    "CREATE INDEX jobs_by_plan ON jobs (plan_id, serial_no)",
)

_CLAIMS = (
    """CREATE TABLE claims (
        repo_id {repo} NOT NULL, claim_id {id} NOT NULL, serial_no {int} NOT NULL,
        answer_id {id} NOT NULL, text {text} NOT NULL, status {hash} NOT NULL,
        chunk_ids {text} NOT NULL, citations {text} NOT NULL, snapshot {id} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, created_at {int} NOT NULL,
        PRIMARY KEY (repo_id, claim_id)
    ) {table}""",
    "CREATE UNIQUE INDEX claims_in_order ON claims (repo_id, serial_no)",
    "CREATE INDEX claims_by_answer ON claims (repo_id, answer_id, serial_no)",
    """CREATE TABLE claim_chunks (
        repo_id {repo} NOT NULL, chunk_id {id} NOT NULL, serial_no {int} NOT NULL,
        PRIMARY KEY (repo_id, chunk_id, serial_no)
    ) {narrow_table}""",
)


async def fold_duplicate_facts(connection: Connection) -> None:
    """Give each fact a key, keeping the first of those that say the same about one chunk."""
    while chunks := await connection.fetch(
        "SELECT DISTINCT repo_id, chunk_id FROM facts WHERE fact_key = '' LIMIT 1000"
    ):
        for repo_id, chunk_id in chunks:
            rows = await connection.fetch(
                "SELECT source, owner, kind, text, serial_no, first_seen, path FROM facts"
                " WHERE repo_id = ? AND chunk_id = ?",
                [repo_id, chunk_id],
            )
            for (*_, kind, text), group in groupby(sorted(map(tuple, rows)), lambda row: row[:4]):
                (kept, *dropped), times, paths = zip(*(row[4:] for row in group), strict=True)
                await connection.execute_many(
                    "DELETE FROM fact_words WHERE repo_id = ? AND word = ? AND serial_no = ?",
                    [(repo_id, word, serial) for serial in dropped for word in index_words(text)],
                )
                await connection.execute_many(
                    "DELETE FROM facts WHERE repo_id = ? AND serial_no = ?",
                    [(repo_id, serial) for serial in dropped],
                )
                await connection.execute(
                    "UPDATE facts SET fact_key = ?, first_seen = ?, last_seen = ?"
                    " WHERE repo_id = ? AND serial_no = ?",
                    [ids.fact_key(paths[0], kind, text, 0), min(times), max(times), repo_id, kept],
                )


_FACT_IDENTITY = (
    "ALTER TABLE facts RENAME COLUMN created_at TO first_seen",
    "ALTER TABLE facts ADD COLUMN last_seen {int} NOT NULL DEFAULT 0",
    "ALTER TABLE facts ADD COLUMN revision {int} NOT NULL DEFAULT 1",
    "ALTER TABLE facts ADD COLUMN fact_key {id} NOT NULL DEFAULT ''",
    "CREATE INDEX facts_by_key ON facts (fact_key, repo_id)",
    fold_duplicate_facts,
    "CREATE UNIQUE INDEX facts_identity ON facts (repo_id, chunk_id, source, owner, fact_key)",
)

_NOTES = (
    # Writers lock their repository before any table, and so must this, or PostgreSQL could find it
    # in a deadlock with a process of the last release.
    "UPDATE repos SET last_serial = last_serial",
    "ALTER TABLE findings ADD COLUMN kind {hash} NOT NULL DEFAULT 'finding'",
    "ALTER TABLE chunk_reads ADD COLUMN line_ranges {text}",
    "ALTER TABLE claims ADD COLUMN question {text}",
    "ALTER TABLE claims ADD COLUMN misquotes {text}",
    """CREATE TABLE notes (
        repo_id {repo} NOT NULL, note_id {id} NOT NULL, serial_no {int} NOT NULL,
        kind {hash} NOT NULL, version {int} NOT NULL, state {hash} NOT NULL,
        text {text} NOT NULL, question {text}, parts {text}, citations {text} NOT NULL,
        snapshot {id} NOT NULL, author {id} NOT NULL, principal {id} NOT NULL,
        created_at {int} NOT NULL,
        PRIMARY KEY (repo_id, note_id)
    ) {table}""",
    "CREATE INDEX notes_in_order ON notes (repo_id, serial_no)",
    """CREATE TABLE note_words (
        repo_id {repo} NOT NULL, word {id} NOT NULL, serial_no {int} NOT NULL,
        PRIMARY KEY (repo_id, word, serial_no)
    ) {narrow_table}""",
    """CREATE TABLE disputes (
        repo_id {repo} NOT NULL, note_id {id} NOT NULL, serial_no {int} NOT NULL,
        objector {hash} NOT NULL, text {text} NOT NULL, snapshot {id} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, created_at {int} NOT NULL,
        PRIMARY KEY (repo_id, note_id, objector)
    ) {table}""",
    """CREATE TABLE other_cuts (
        repo_id {repo} NOT NULL, file_id {hash} NOT NULL, chunk_id {id} NOT NULL,
        slot {int} NOT NULL, start_line {int} NOT NULL, end_line {int} NOT NULL,
        PRIMARY KEY (repo_id, chunk_id, file_id)
    ) {narrow_table}""",
    "CREATE INDEX other_cuts_by_file ON other_cuts (repo_id, file_id)",
    """CREATE TABLE chunk_overlaps (
        repo_id {repo} NOT NULL, overlap_id {hash} NOT NULL, source_id {id} NOT NULL,
        is_inside {int} NOT NULL, chunk_id {id} NOT NULL, content_id {id} NOT NULL,
        PRIMARY KEY (repo_id, overlap_id, source_id)
    ) {narrow_table}""",
    "CREATE INDEX chunk_overlaps_by_source ON chunk_overlaps (repo_id, source_id)",
    "ALTER TABLE repos ADD COLUMN epoch {hash} NOT NULL DEFAULT ''",
    "ALTER TABLE repos ADD COLUMN secret {hash} NOT NULL DEFAULT ''",
    "ALTER TABLE repos ADD COLUMN began_at {int} NOT NULL DEFAULT 0",
    "ALTER TABLE repos ADD COLUMN pinned {id}",
    "ALTER TABLE repos ADD COLUMN labels_version {int} NOT NULL DEFAULT 0",
    "ALTER TABLE repos ADD COLUMN anchors_version {int} NOT NULL DEFAULT 0",
    "ALTER TABLE repos ADD COLUMN last_loss {hash} NOT NULL DEFAULT ''",
    "ALTER TABLE repos ADD COLUMN merged_into {repo}",
    """CREATE TABLE epochs (
        repo_id {repo} NOT NULL, epoch {hash} NOT NULL, last_serial {int} NOT NULL,
        ended_at {int} NOT NULL,
        PRIMARY KEY (repo_id, epoch)
    ) {narrow_table}""",
    """CREATE TABLE resent (
        repo_id {repo} NOT NULL, subject {id} NOT NULL, standing {int} NOT NULL, restored_by {id},
        PRIMARY KEY (repo_id, subject)
    ) {narrow_table}""",
    """CREATE TABLE branches (
        repo_id {repo} NOT NULL, branch_key {hash} NOT NULL, serial_no {int} NOT NULL,
        name {text} NOT NULL, snapshot {id} NOT NULL, chunker_version {int} NOT NULL,
        git_commit {id}, committed_at {int} NOT NULL, ancestors {text} NOT NULL, depth {int},
        dirty {int} NOT NULL, standing {int} NOT NULL,
        author {id} NOT NULL, principal {id} NOT NULL, updated_at {int} NOT NULL,
        PRIMARY KEY (repo_id, branch_key)
    ) {table}""",
    "CREATE INDEX branches_in_order ON branches (repo_id, serial_no)",
    "CREATE INDEX branches_by_snapshot ON branches (repo_id, snapshot)",
    "ALTER TABLE findings ADD COLUMN with_fix {int} NOT NULL DEFAULT 0",
    "ALTER TABLE findings ADD COLUMN anchor_id {hash}",
    "CREATE INDEX findings_by_anchor ON findings (repo_id, anchor_id)",
    """CREATE TABLE finding_history (
        repo_id {repo} NOT NULL, finding_id {id} NOT NULL, entry_id {id} NOT NULL,
        body {text} NOT NULL,
        PRIMARY KEY (repo_id, finding_id, entry_id)
    ) {table}""",
    """CREATE TABLE anchors (
        repo_id {repo} NOT NULL, anchor_id {hash} NOT NULL, anchor {text} NOT NULL,
        cited_at {int} NOT NULL DEFAULT 0,
        PRIMARY KEY (repo_id, anchor_id)
    ) {table}""",
    """CREATE TABLE placements (
        repo_id {repo} NOT NULL, placement_key {hash} NOT NULL, anchor_id {id} NOT NULL,
        home {id} NOT NULL, file_id {id} NOT NULL, freshness {hash} NOT NULL, path {text} NOT NULL,
        start_line {int} NOT NULL, end_line {int} NOT NULL, had_text {int} NOT NULL,
        is_ruling {int} NOT NULL, received_at {int} NOT NULL,
        PRIMARY KEY (repo_id, placement_key)
    ) {table}""",
    "CREATE INDEX placements_by_anchor ON placements (repo_id, anchor_id, home)",
    "CREATE INDEX placements_by_file ON placements (repo_id, file_id, anchor_id)",
    # One row holds a chunk's extracted facts, and one a word's serials. See ingest's `tables/`.
    "ALTER TABLE facts ADD COLUMN earlier {text}",
    "ALTER TABLE facts ADD COLUMN digest {hash}",
    "ALTER TABLE facts ADD COLUMN path_key {hash}",
    "CREATE INDEX facts_by_digest ON facts (repo_id, digest)",
    "CREATE INDEX facts_by_path ON facts (path_key)",
    "ALTER TABLE fact_words ADD COLUMN earlier {text}",
    "ALTER TABLE change_feed ADD COLUMN only_extracted {int} NOT NULL DEFAULT 0",
    earlier_facts.key_paths,
    earlier_notes.lower_status_versions,
    earlier_notes.mark_summaries,
    earlier_notes.derive_notes,
    earlier_notes.index_notes,
    earlier_trees.list_anchors,
    earlier_trees.announce_anchors,
    earlier_trees.list_branches,
)

MIGRATIONS = (
    Migration(1, "initial", _INITIAL),
    Migration(2, "claims", _CLAIMS),
    Migration(3, "fact_identity", _FACT_IDENTITY),
    Migration(4, "notes", _NOTES),
)
SCHEMA_VERSION = MIGRATIONS[-1].version
