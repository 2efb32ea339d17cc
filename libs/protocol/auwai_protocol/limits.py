"""Limits that the client checks when it records something and the gateway when it arrives."""

ID_CHARS = 128
REPO_ID_CHARS = 255
PATH_CHARS = 1024
KIND_CHARS = 64
FACT_CHARS = 500
NOTE_CHARS = 20_000  # a finding, a summary or a claim
QUERY_CHARS = 1000
QUESTION_CHARS = 1000
OBJECTION_CHARS = 500
COMMENT_CHARS = 2000
COUNT = 10**12  # the largest that a version or a time in seconds may be

FACTS_PER_CHUNK = 1000
RANGES_PER_READ = 1000
CITATIONS_PER_CLAIM = 200
PARTS_PER_NOTE = 400
QUOTES_PER_PART = 100
CITATIONS_PER_NOTE = 2000
CHUNKS_PER_CITATION = 2000
DISPUTES_PER_NOTE = 20
ENTRIES_PER_FINDING = 200
VERSION_LEAP = 100_000  # by which one event may raise a status version or a step
PLACEMENTS_PER_EVENT = 200
ANCESTORS = 100
EVENTS_PER_SYNC = 50_000
JOBS_PER_REQUEST = 10_000
JSON_DEPTH = 32  # of a job's payload or result
JSON_BYTES = 4 * 1024 * 1024  # the same, as stored: well within MariaDB's 16 MiB for a statement
TOKEN_BYTES = 32 * 1024  # Entra's 200 groups alone take 10 KB
PAGE_ROWS = 1000
AREAS = 500  # the files and folders that coverage by size looks at
BODY_VALUES = 500_000  # in the JSON of one request
BODY_CONTAINERS = 150_000  # the same, of objects and lists
WAITING_REQUESTS = 10_000  # for a database connection, or syncs at a gateway

DEFAULT_LEASE_SECONDS = 900
LEASE_SECONDS = 7 * 24 * 3600
WAIT_SECONDS = 30
