"""The plain design at its leanest: one thread, one connection, a durable commit for each request.

It checks no token, validates and redacts nothing, and keeps no coverage, word index or change feed.
"""

import json
import secrets
import sqlite3
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE events (event_id TEXT PRIMARY KEY);
    CREATE TABLE reads (chunk_id TEXT, author TEXT, complete, PRIMARY KEY (chunk_id, author));
    CREATE TABLE findings (finding_id TEXT PRIMARY KEY, chunk_id TEXT, author TEXT, text TEXT);
    CREATE TABLE facts (chunk_id TEXT, fact_key TEXT, kind TEXT, text TEXT, start_line, end_line);
    CREATE INDEX facts_by_chunk ON facts (chunk_id);
    CREATE TABLE jobs (
        job_id INTEGER PRIMARY KEY, payload TEXT, status TEXT, worker, lease_token, lease_until
    );
    CREATE INDEX jobs_by_status ON jobs (status);
"""
_CLAIM = """
    UPDATE jobs SET status = 'leased', worker = ?, lease_token = ?, lease_until = ?
    WHERE job_id = (SELECT MIN(job_id) FROM jobs WHERE status = 'queued') RETURNING *
"""
_COMPLETE = "UPDATE jobs SET status = 'done' WHERE job_id = ? AND lease_token = ? RETURNING *"


class _Server(HTTPServer):
    request_queue_size = 4096
    db: sqlite3.Connection


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    wbufsize = -1  # the head and the body go out together

    def do_GET(self) -> None:
        chunk_id = parse_qs(urlsplit(self.path).query)["chunk_id"]
        self._answer({"facts": self._rows("SELECT * FROM facts WHERE chunk_id = ?", *chunk_id)})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.db:
            answer = self._write(body)
        self._answer(answer)

    def _write(self, body: Any) -> object:
        match self.path.split("/")[2:]:
            case ["sync"]:
                return {"accepted": sum(map(self._store, body["events"])), "rejected": []}
            case ["jobs"]:
                self.server.db.executemany(
                    "INSERT INTO jobs (payload, status) VALUES (?, 'queued')",
                    ([json.dumps(job["payload"])] for job in body["jobs"]),
                )
                return {}
            case ["jobs", job_id, "complete"]:
                jobs = self._rows(_COMPLETE, job_id, body["lease_token"])
            case _:
                jobs = self._rows(_CLAIM, body["worker"], secrets.token_hex(16), time.time() + 900)
        return {"job": jobs[0] if jobs else None}

    def _store(self, event: Any) -> bool:
        db, data = self.server.db, event["data"]
        if not db.execute("INSERT OR IGNORE INTO events VALUES (?)", [event["event_id"]]).rowcount:
            return False
        if event["type"] == "read":
            values = [data["chunk_id"], event["author"], data["complete"]]
            db.execute("REPLACE INTO reads VALUES (?, ?, ?)", values)
        elif event["type"] == "finding":
            values = [data["finding_id"], data["chunk_id"], event["author"], data["text"]]
            db.execute("REPLACE INTO findings VALUES (?, ?, ?, ?)", values)
        elif event["type"] == "facts":
            rows = [[data["chunk_id"], *fact.values()] for fact in data["facts"]]
            db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)", rows)
        return True

    def _rows(self, sql: str, *values: object) -> list[dict[str, object]]:
        return list(map(dict, self.server.db.execute(sql, values)))

    def _answer(self, answer: object) -> None:
        body = json.dumps(answer).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = _Server(("127.0.0.1", 0), _Handler)
    server.db = sqlite3.connect(sys.argv[1])
    server.db.row_factory = sqlite3.Row
    server.db.executescript(_SCHEMA)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
