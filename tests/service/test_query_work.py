"""Work is counted in steps of SQLite's virtual machine, which no machine's speed changes."""

import asyncio

import pytest

from auwai_adapters.database import driver_for, migrations, open_database
from auwai_adapters.database.sqlite import SqliteConnection, _statement
from auwai_adapters.queues.db import DatabaseQueue
from auwai_ingest.service import ingest_part
from auwai_jobs.service import jobs_part
from auwai_protocol import ids, routes
from auwai_protocol.freshness import Cited
from auwai_protocol.routes import Caller
from tests.support import events

CALLER = Caller(principal="p", repos=None)
LOOK_UPS = [
    (routes.FACTS, {"chunk_id": "c1@a"}),
    (routes.FACTS, {"chunk_id": "c1@a", "kind": "function"}),
    (routes.FACTS, {"query": "needle common"}),
    (routes.FINDINGS, {"chunk_id": "c1@a"}),
    (routes.FINDINGS, {"query": "needle"}),
    (routes.NOTES, {"note_id": "n-c1@a"}),
    (routes.NOTES, {"query": "needle"}),
    (routes.NOTES, {"limit": 2}),
    (routes.CLAIMS, {"chunk_id": "c1@a"}),
    (routes.CLAIMS, {"answer_id": "c1@a"}),
    (routes.CHUNKS, {"path": "a.py"}),
    (routes.CHANGES, {"limit": 2}),
    (routes.CHANGES, {"limit": 2, "kind": "anchors"}),
    (routes.CHANGES, {"limit": 2, "kind": "findings"}),
    (routes.CHUNK_FACTS, {"chunk_ids": ["c1@a"]}),
    (routes.FINDING, {"finding_id": "moved-c1@a"}),
    (routes.SNAPSHOTS, {"limit": 2}),
    (routes.CLAIM_JOB, {"worker": "w"}),
]


def knowledge_of(chunk_id, text):
    anchor = {"path": "a.py", "chunk_id": f"old-{chunk_id}", "start_line": 2, "end_line": 4}
    file_id = ids.file_id("a.py", ["c1@a"]) if "@" in chunk_id else chunk_id
    placed = {"anchor_id": Cited.of(anchor).anchor_id, "home": file_id, "file_id": file_id}
    branch = events.snapshot({f"{chunk_id}.py": [chunk_id]}, labels={"branch": chunk_id})
    return [
        events.finding(f"moved-{chunk_id}", text, **anchor),
        events.event("placements", {"placements": [anchor | placed | {"freshness": "fresh"}]}),
        events.event(
            "history", {"entry_id": chunk_id, "finding_id": chunk_id, "action": "resolved"}
        ),
        *([] if "@" in chunk_id else [branch]),
        events.facts(chunk_id, {chunk_id: text}, path=f"{chunk_id}.py"),
        events.read(chunk_id, content_id="text-" + chunk_id.split("@")[0]),
        events.finding(chunk_id, text, chunk_id=chunk_id),
        events.facts(chunk_id, {chunk_id: text}, "agent"),
        events.note(f"n-{chunk_id}", text, citations=[events.cited(chunk_id)]),
        events.dispute(f"n-{chunk_id}"),
        events.claim(chunk_id, answer_id=chunk_id, chunk_ids=[chunk_id]),
    ]


async def costs_of(requests, path, steps):
    """The steps of each request in turn, on a new database."""
    driver, costs = driver_for(f"sqlite://{path}"), []
    await migrations.migrate(driver)
    async with open_database(driver) as database:
        jobs = jobs_part(database, DatabaseQueue(database), asyncio.Event())
        handlers = ingest_part(database).handlers | jobs.handlers
        for route, fields in requests:
            steps.clear()
            await handlers[route](CALLER, route.request(repo_id="r", **fields))
            costs.append(len(steps))
    return costs


@pytest.fixture
def growing(tmp_path, monkeypatch):
    """Gives those of the requests that take more steps after the second set-up than the first."""
    steps, fetch = [], SqliteConnection.fetch

    async def counted(self, sql, values=()):
        rows = await fetch(self, sql, values)
        if "hits" not in sql:  # choosing the rarest word counts each up to a fixed bound
            self._link.set_progress_handler(lambda: steps.append(1), 1)
            self._link.execute(*_statement(sql, values)).fetchall()
            self._link.set_progress_handler(None, 0)
        return rows

    def compare(*runs, last):
        small, large = (
            asyncio.run(costs_of(requests, tmp_path / f"{number}.sqlite", steps))[-last:]
            for number, requests in enumerate(runs)
        )
        assert all(small)
        measured = zip(runs[0][-last:], small, large, strict=True)
        return [(it.path, list(fields), a, b) for (it, fields), a, b in measured if b > 1.2 * a]

    monkeypatch.setattr(SqliteConnection, "fetch", counted)
    return compare


def look_ups_among(others):
    tree = {"a.py": ["c1@a"]} | {f"{n}.py": [f"x{n}"] for n in range(others)}
    rest = [event for n in range(others) for event in knowledge_of(f"x{n}", "common")]
    return [
        (routes.SYNC, {"events": [*rest, *knowledge_of("c1@old", "moved"), events.snapshot(tree)]}),
        (routes.CREATE_JOBS, {"jobs": [{"kind": "review"}] * others}),
        (routes.SYNC, {"events": knowledge_of("c1@a", "needle common"), "offered": ["d1"]}),
        *LOOK_UPS,
    ]


def test_a_look_up_does_no_more_work_in_a_larger_repository(growing):
    assert growing(look_ups_among(10), look_ups_among(200), last=1 + len(LOOK_UPS)) == []


def changes_among(others):
    tree = {f"{n % 600}.py": [f"x{it}" for it in range(n, others, 600)] for n in range(600)}
    tree["a.py"], the_map = ["a"], (routes.COVERAGE, {"by": "size"})
    found = [events.finding(f"f{n}", chunk_id=f"x{n}") for n in range(0, others, 10)]
    edit = events.snapshot(tree | {"a.py": ["b"]}, ["a.py"], base=events.snapshot_id(tree))
    return [
        (routes.SYNC, {"events": [events.snapshot(tree), *found]}),
        the_map,
        (routes.SYNC, {"events": [events.read("a"), events.finding("f", chunk_id="a")]}),
        the_map,
        (routes.SYNC, {"events": [edit]}),
        the_map,
    ]


def test_coverage_weighs_only_what_has_changed(growing):
    assert growing(changes_among(600), changes_among(2400), last=4) == []
