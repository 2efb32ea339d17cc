"""The ledger's schema, as migrations. Once released, a migration never changes.

Lines of facts, reads and findings count from the first line of their chunk. Times are Unix
milliseconds. `principal` is set on rows that were pulled from the service, and on no others.
Code and terms are stored as `packing.py` packs them.
"""

_INITIAL = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    # A file has either a `file_id` or a reason to be `skipped`.
    """CREATE TABLE files (
        path TEXT PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL,
        file_id TEXT, generated INTEGER NOT NULL, skipped TEXT
    ) WITHOUT ROWID""",
    "CREATE TABLE contents (content_id TEXT PRIMARY KEY, text TEXT NOT NULL)",
    # A chunk that has left the tree is no longer `current`, and keeps its last lines.
    # `since` numbers the index run in which it last entered the tree.
    """CREATE TABLE chunks (
        serial INTEGER PRIMARY KEY, chunk_id TEXT NOT NULL UNIQUE, content_id TEXT NOT NULL,
        path TEXT NOT NULL, start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, symbol TEXT,
        tokens INTEGER NOT NULL, current INTEGER NOT NULL, since INTEGER NOT NULL,
        left_at INTEGER, built_by TEXT
    )""",
    "CREATE INDEX chunks_by_path ON chunks (path, start_line)",
    "CREATE INDEX chunks_by_content ON chunks (content_id)",
    "CREATE INDEX unbuilt_chunks ON chunks (path) WHERE current AND built_by IS NULL",
    # These two have a row for each current chunk, under its serial.
    "CREATE VIRTUAL TABLE chunk_terms USING fts5 (path, names, text, tokenize = ascii)",
    """CREATE TABLE links (
        serial INTEGER PRIMARY KEY, imports TEXT NOT NULL, uses TEXT NOT NULL,
        comments TEXT NOT NULL
    )""",
    "CREATE VIRTUAL TABLE term_counts USING fts5vocab (chunk_terms, row)",
    # `name` is what a definition defines, without its qualifiers, and empty for other facts.
    """CREATE TABLE facts (
        id INTEGER PRIMARY KEY, chunk_id TEXT NOT NULL, source TEXT NOT NULL, owner TEXT NOT NULL,
        fact_key TEXT NOT NULL, revision INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
        text TEXT NOT NULL, path TEXT NOT NULL, start_line INTEGER NOT NULL,
        end_line INTEGER NOT NULL, chunk_start INTEGER NOT NULL, author TEXT NOT NULL,
        principal TEXT
    )""",
    "CREATE INDEX facts_by_chunk ON facts (chunk_id)",
    "CREATE INDEX facts_of_agents ON facts (id) WHERE source = 'agent'",
    """CREATE VIEW known_facts AS SELECT
        id, chunk_id, source, owner, fact_key, revision, kind, name, text, facts.path,
        facts.start_line, facts.end_line, chunk_start, principal,
        iif(author = '', built_by, author) AS author,
        iif(current, chunks.start_line, NULL) AS now_at
        FROM facts LEFT JOIN chunks USING (chunk_id)
        WHERE source = 'agent' OR (principal IS NULL) = (built_by IS NOT NULL)""",
    """CREATE VIRTUAL TABLE fact_words
        USING fts5 (words, tokenize = ascii, detail = none, columnsize = 0)""",
    """CREATE TRIGGER forget_fact_words AFTER DELETE ON facts
        BEGIN DELETE FROM fact_words WHERE rowid = old.id; END""",
    """CREATE TABLE reads (
        session TEXT NOT NULL, chunk_id TEXT NOT NULL, author TEXT NOT NULL,
        ranges TEXT NOT NULL, complete INTEGER NOT NULL,
        snapshot TEXT NOT NULL, read_at INTEGER NOT NULL,
        PRIMARY KEY (session, chunk_id, author)
    ) WITHOUT ROWID""",
    "CREATE INDEX reads_by_chunk ON reads (chunk_id)",
    """CREATE TABLE findings (
        finding_id TEXT PRIMARY KEY, text TEXT NOT NULL, severity TEXT NOT NULL,
        status TEXT NOT NULL, status_version INTEGER NOT NULL,
        chunk_id TEXT, content_id TEXT, path TEXT, start_line INTEGER, end_line INTEGER,
        chunk_start INTEGER NOT NULL, lines_hash TEXT, snapshot TEXT NOT NULL,
        session TEXT, author TEXT NOT NULL, principal TEXT, created_at INTEGER NOT NULL
    )""",
    # `evidence` holds each `Evidence` and its `Anchor` as JSON arrays, so no field may move.
    """CREATE TABLE claims (
        claim_id TEXT PRIMARY KEY, answer_id TEXT NOT NULL, position INTEGER NOT NULL,
        text TEXT NOT NULL, shared_text TEXT NOT NULL, status TEXT NOT NULL,
        evidence TEXT NOT NULL, misquotes TEXT NOT NULL, snapshot TEXT NOT NULL,
        session TEXT NOT NULL, author TEXT NOT NULL, created_at INTEGER NOT NULL
    )""",
    """CREATE TABLE plans (
        plan_id TEXT PRIMARY KEY, snapshot TEXT NOT NULL, pack TEXT NOT NULL,
        context_window INTEGER NOT NULL, chunker_version INTEGER NOT NULL, git_commit TEXT,
        author TEXT NOT NULL, created_at INTEGER NOT NULL
    )""",
    # A segment is also its own job, for agents that share a ledger and no service.
    """CREATE TABLE segments (
        job_id TEXT PRIMARY KEY, plan_id TEXT NOT NULL, position INTEGER NOT NULL,
        tokens INTEGER NOT NULL, chunk_ids TEXT NOT NULL,
        status TEXT NOT NULL DEFAULT 'queued', attempts INTEGER NOT NULL DEFAULT 0,
        worker TEXT, lease_token TEXT, lease_until INTEGER NOT NULL DEFAULT 0, result TEXT,
        UNIQUE (plan_id, position)
    )""",
    # What this checkout's workers hold, here or at the service, and how much they have had of it.
    """CREATE TABLE leases (
        job_id TEXT NOT NULL, worker TEXT NOT NULL, remote INTEGER NOT NULL,
        lease_token TEXT NOT NULL, lease_seconds REAL NOT NULL,
        segment TEXT NOT NULL, chunk_ids TEXT NOT NULL, delivered_lines INTEGER NOT NULL,
        finished INTEGER NOT NULL, session TEXT NOT NULL, author TEXT NOT NULL,
        claimed_at INTEGER NOT NULL, piped INTEGER NOT NULL,
        PRIMARY KEY (job_id, worker)
    )""",
    """CREATE TABLE unreadable_jobs (
        snapshot TEXT NOT NULL, job_id TEXT NOT NULL, reason TEXT NOT NULL,
        PRIMARY KEY (snapshot, job_id)
    ) WITHOUT ROWID""",
    """CREATE TABLE outbox (
        serial INTEGER PRIMARY KEY AUTOINCREMENT, event_id TEXT NOT NULL,
        type TEXT NOT NULL, subject TEXT NOT NULL, code TEXT, message TEXT,
        UNIQUE (type, subject)
    )""",
    # The manifest that the service last accepted, which the next one is sent as a difference from.
    "CREATE TABLE published_files (path TEXT PRIMARY KEY, file_id TEXT NOT NULL) WITHOUT ROWID",
    """CREATE TABLE team_marks (
        chunk_id TEXT PRIMARY KEY, content_id TEXT, flags INTEGER NOT NULL, readers TEXT NOT NULL
    ) WITHOUT ROWID""",
)

_SECOND = (
    # Why a file's text may not be what its author sees.
    "ALTER TABLE files ADD notice TEXT",
    # For a chunk that has left the tree, the one that arrived with its text at that moment.
    "ALTER TABLE chunks ADD moved_to TEXT",
    "CREATE INDEX team_marks_by_content ON team_marks (content_id)",
    "CREATE TABLE new_contents (content_id TEXT PRIMARY KEY, code BLOB NOT NULL)",
    "INSERT INTO new_contents SELECT content_id, packed(text) FROM contents",
    "DROP TABLE contents",
    "DROP VIEW known_facts",
    "ALTER TABLE new_contents RENAME TO contents",
    # The index keeps no text: `terms` has it. The next index run fills both.
    "DROP TABLE chunk_terms",
    """CREATE VIRTUAL TABLE chunk_terms
        USING fts5 (path, names, text, tokenize = ascii, content = '')""",
    """CREATE TABLE terms (
        serial INTEGER PRIMARY KEY, of_path TEXT NOT NULL, of_names TEXT NOT NULL,
        of_text BLOB NOT NULL
    )""",
    # The facts that were extracted here leave `facts`, and count as soon as their chunk is indexed.
    # A teammate's stand in for chunks that this ledger lacks. `built_by` says who has shared them.
    """CREATE TABLE extracted (
        serial INTEGER NOT NULL, position INTEGER NOT NULL, revision INTEGER NOT NULL,
        key_bytes BLOB NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
        start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, name TEXT NOT NULL,
        PRIMARY KEY (serial, position)
    ) WITHOUT ROWID""",
    "CREATE INDEX extracted_by_name ON extracted (name) WHERE name != ''",
    """CREATE VIRTUAL TABLE extracted_words
        USING fts5 (words, tokenize = ascii, detail = none, columnsize = 0, content = '')""",
    """INSERT INTO extracted SELECT
        serial, id, revision, from_hex(fact_key), kind, text, facts.start_line, facts.end_line, name
        FROM facts JOIN chunks USING (chunk_id) WHERE source = 'extractor' AND principal IS NULL""",
    """INSERT INTO extracted_words (rowid, words) SELECT serial, group_concat(words, ' ')
        FROM extracted JOIN fact_words ON fact_words.rowid = position GROUP BY serial""",
    "DELETE FROM facts WHERE source = 'extractor' AND principal IS NULL",
    # These two have the same columns. `id` and `position` together find a fact again.
    """CREATE VIEW known_facts AS SELECT
        id, NULL AS position, chunk_id, source, owner, fact_key, revision, kind, name, text,
        facts.path, facts.start_line, facts.end_line, chunk_start, principal, author,
        iif(current, chunks.start_line, NULL) AS now_at
        FROM facts LEFT JOIN chunks USING (chunk_id) WHERE source = 'agent' OR serial IS NULL""",
    """CREATE VIEW extracted_facts AS SELECT
        serial AS id, position, chunk_id, 'extractor' AS source, '' AS owner,
        lower(hex(key_bytes)) AS fact_key, revision, kind, name, text, path,
        extracted.start_line, extracted.end_line, chunks.start_line AS chunk_start,
        NULL AS principal, coalesce(built_by, 'auwai') AS author,
        iif(current, chunks.start_line, NULL) AS now_at
        FROM chunks CROSS JOIN extracted USING (serial)""",
    # `extents` is JSON: the whole extent of each definition that its fact, which keeps to its
    # chunk, lacks. Before SQLite 3.35, a new table is the only way to drop columns.
    """CREATE TABLE new_links (
        serial INTEGER PRIMARY KEY, comments TEXT NOT NULL, extents TEXT NOT NULL
    )""",
    "INSERT INTO new_links SELECT serial, comments, '{}' FROM links",
    "DROP TABLE links",
    "ALTER TABLE new_links RENAME TO links",
    "ALTER TABLE files ADD language TEXT",
    # The snapshot's files as chunker version 1 cuts them, for those that it cuts otherwise.
    """CREATE TABLE former_chunks (
        chunk_id TEXT PRIMARY KEY, content_id TEXT NOT NULL, path TEXT NOT NULL,
        start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, symbol TEXT, tokens INTEGER NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX former_chunks_by_path ON former_chunks (path, start_line)",
    # These two are filled as they are needed. The first holds each file's `Summary`. The second
    # holds, as JSON, the definitions that it uses, and what was consulted to tell.
    "CREATE TABLE summaries (path TEXT PRIMARY KEY, summary TEXT NOT NULL)",
    """CREATE TABLE edges (
        path TEXT PRIMARY KEY, file_id TEXT NOT NULL, used TEXT NOT NULL, consulted TEXT NOT NULL
    )""",
    "ALTER TABLE findings ADD kind TEXT NOT NULL DEFAULT 'finding'",
    "ALTER TABLE claims ADD note_ids TEXT NOT NULL DEFAULT '[]'",  # JSON: the notes that it names
    "ALTER TABLE claims ADD question TEXT",
    "ALTER TABLE claims ADD shared_misquotes TEXT NOT NULL DEFAULT '[]'",  # JSON: without the code
    # `parts` and `citations` are JSON arrays of `Part` and `Cited`, so no field of those may move.
    # A row of version 0 mirrors a finding or a pulled fact, and is not sent as a note.
    """CREATE TABLE notes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, note_id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
        question TEXT, parts TEXT NOT NULL, citations TEXT NOT NULL, version INTEGER NOT NULL,
        retracted INTEGER NOT NULL, snapshot TEXT NOT NULL, session TEXT, author TEXT NOT NULL,
        principal TEXT, created_at INTEGER NOT NULL
    )""",
    "CREATE INDEX notes_by_session ON notes (session) WHERE session IS NOT NULL",
    # These two have rows for the notes that are not retracted, under their `id`.
    "CREATE VIRTUAL TABLE note_terms USING fts5 (question, text, paths, tokenize = ascii)",
    """CREATE TABLE note_places (
        note INTEGER NOT NULL, path TEXT NOT NULL, chunk_id TEXT, content_id TEXT, opening TEXT,
        start_line INTEGER NOT NULL, end_line INTEGER NOT NULL
    )""",
    *(
        f"CREATE INDEX note_places_by_{column} ON note_places ({column})"
        for column in ("note", "path", "content_id", "opening")
    ),
    "CREATE VIRTUAL TABLE note_term_counts USING fts5vocab (note_terms, row)",
    """CREATE TRIGGER forget_note AFTER DELETE ON notes BEGIN
        DELETE FROM note_terms WHERE rowid = old.id; DELETE FROM note_places WHERE note = old.id;
    END""",
    """CREATE TABLE disputes (
        note_id TEXT NOT NULL, text TEXT NOT NULL, author TEXT NOT NULL, principal TEXT
    )""",
    "CREATE INDEX disputes_by_note ON disputes (note_id)",
    """CREATE TABLE given_notes (
        session TEXT NOT NULL, note_id TEXT NOT NULL, version INTEGER NOT NULL,
        PRIMARY KEY (session, note_id)
    )""",
    # JSON: those of its `ranges` that the agent's host has shown the model to have got.
    "ALTER TABLE reads ADD confirmed TEXT NOT NULL DEFAULT '[]'",
    # Lines that a session wrote, or that a search showed it. They are evidence, but no read.
    """CREATE TABLE sightings (
        session TEXT NOT NULL, chunk_id TEXT NOT NULL, ranges TEXT NOT NULL,
        PRIMARY KEY (session, chunk_id)
    ) WITHOUT ROWID""",
    """CREATE TABLE deliveries (
        id INTEGER PRIMARY KEY, session TEXT NOT NULL, author TEXT NOT NULL, chunk_id TEXT NOT NULL,
        ranges TEXT NOT NULL, added TEXT NOT NULL, state TEXT NOT NULL, route TEXT NOT NULL,
        words TEXT NOT NULL, lease_token TEXT, is_read INTEGER NOT NULL, at INTEGER NOT NULL
    )""",
    "CREATE INDEX deliveries_by_session ON deliveries (session, chunk_id)",
    "CREATE INDEX deliveries_by_age ON deliveries (at)",
    # The routes whose output a session's hooks report. A transcript is read up to `position`.
    """CREATE TABLE watches (
        session TEXT NOT NULL, route TEXT NOT NULL, transcript TEXT,
        position INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (session, route)
    ) WITHOUT ROWID""",
    "ALTER TABLE findings ADD with_fix INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE leases ADD earlier_failure TEXT",
    # `body` is an `Entry` as JSON.
    """CREATE TABLE finding_history (
        entry_id TEXT PRIMARY KEY, finding_id TEXT NOT NULL, principal TEXT, at INTEGER NOT NULL,
        body TEXT NOT NULL
    )""",
    "CREATE INDEX history_by_finding ON finding_history (finding_id)",
    # The lines of a finding that was recorded here, as they were then.
    "CREATE TABLE finding_lines (finding_id TEXT PRIMARY KEY, text TEXT NOT NULL)",
    # `rulings` is a JSON list of `Placement`, and `told` the last that this ledger has sent.
    """CREATE TABLE anchors (
        anchor_id TEXT PRIMARY KEY, chunk_id TEXT, content_id TEXT, path TEXT NOT NULL,
        start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, chunk_start INTEGER NOT NULL,
        lines_hash TEXT, rulings TEXT NOT NULL, told TEXT, is_lost INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX anchors_by_path ON anchors (path)",
    "CREATE INDEX lost_anchors ON anchors (path) WHERE is_lost",
    # These three spare a ledger from judging again what no change has touched.
    """CREATE TABLE grounds (
        judgement TEXT NOT NULL, key TEXT NOT NULL, ground TEXT NOT NULL,
        PRIMARY KEY (judgement, key, ground)
    ) WITHOUT ROWID""",
    "CREATE TABLE touches (serial INTEGER PRIMARY KEY AUTOINCREMENT, ground TEXT NOT NULL UNIQUE)",
    """CREATE TABLE locations (
        anchor_id TEXT PRIMARY KEY, origin TEXT, home TEXT NOT NULL, lines_hash TEXT,
        length INTEGER NOT NULL, freshness TEXT, path TEXT NOT NULL, start_line INTEGER NOT NULL,
        holder TEXT, is_nowhere_else INTEGER NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX grounds_by_ground ON grounds (judgement, ground)",
    """CREATE TRIGGER forget_location AFTER DELETE ON locations
        BEGIN DELETE FROM grounds WHERE judgement = 'location' AND key = old.anchor_id; END""",
    "CREATE INDEX claims_by_answer ON claims (answer_id)",
    "CREATE INDEX claims_by_session ON claims (session)",
    "CREATE INDEX findings_in_order ON findings (created_at, finding_id)",
    "CREATE INDEX findings_by_session ON findings (session) WHERE session IS NOT NULL",
    "CREATE INDEX unfixed_findings ON findings (path) WHERE status = 'resolved' AND NOT with_fix",
    """CREATE INDEX open_findings ON findings (path, status)
        WHERE (status = 'open' OR with_fix) AND kind = 'finding'""",
    "CREATE TABLE absence_notes (note_id TEXT PRIMARY KEY, use_id TEXT NOT NULL UNIQUE, told TEXT)",
    "CREATE TABLE purges (note_id TEXT PRIMARY KEY) WITHOUT ROWID",
    # The notes that the service has only as a teammate's copy.
    "CREATE TABLE restorers (note_id TEXT PRIMARY KEY, principal TEXT NOT NULL) WITHOUT ROWID",
    """INSERT INTO meta SELECT DISTINCT 'synced_by_first_release', 1
        FROM meta WHERE key GLOB 'service_*'""",
    # Release 1.0 kept sessions for ever, so none of its own expires before a whole period is over.
    "INSERT INTO meta VALUES ('retention_from', strftime('%s') * 1000)",
    # Release 1.0 passed over the kinds and the histories of the findings that it pulled.
    "DELETE FROM meta WHERE key = 'service_cursor_findings'",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (_INITIAL, _SECOND)
