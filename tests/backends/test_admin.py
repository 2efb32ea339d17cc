"""`auwai admin export`, `import`, `prune` and `purge`, beside a running service."""

import json
import re

import pytest

from auwai_adapters.database.schema import MIGRATIONS, SCHEMA_VERSION
from auwai_ingest.tables import ALL_TABLES
from auwai_protocol import ids
from tests.support import events
from tests.support.backends import each, fresh_pair, sql
from tests.support.deployment import deployment_at

on_each_store = pytest.mark.parametrize(
    "pair", each(["sqlite+db", "postgresql+db", "mysql+redis", "mariadb+rabbitmq"])
)
OLD, NEW = {"a.py": ["c1"], "b.py": ["c2"]}, {"a.py": ["c1"], "b.py": ["c3"]}
LISTS = ("repos", "snapshots", "plans", "facts", "findings", "notes", "claims", "jobs")


def fill(api):
    """Something in every table, and more than a page in some. Returns a job that is leased."""
    plan = {"plan_id": "p", "pack": "all", "context_window": 9, "chunker_version": 1}
    api.sync(
        events.snapshot(OLD),
        events.snapshot(NEW),
        events.facts("c1", {f"k{n}": f"word{n} é🙂 it's" for n in range(600)}),
        events.read("c1"),
        events.finding("f1", "A leaked phrase.", chunk_id="c1"),
        events.finding("f2"),
        events.finding("s", kind="summary"),
        events.note("n1", "It salts é🙂.", question="Why?", citations=[events.cited("c1")]),
        events.note("n2", retracted=True),
        events.dispute("n1"),
        events.claim("q1"),
        events.event(
            "plan", plan | {"segments": 1, "chunks": 2, "tokens": 3}, events.snapshot_id(OLD)
        ),
    )
    api.post("/v1/jobs", jobs=[{"kind": "k", "payload": {"plan_id": "p"}}] * 3)
    api.act(api.claim(), "complete", result={"ok": 1})
    return api.claim()


def answers(api):
    found = {name: api.rows(name, limit=1000) for name in LISTS}
    return found | {
        "search": api.rows("facts", query="word5"),
        "coverage": api.try_get("/v1/coverage", by="directory").body,
        "found notes": api.rows("notes", query="salt"),
        "note changes": api.get("/v1/changes", kind="notes"),
        "changes": api.get("/v1/changes", limit=1000),
    }


def test_admin_knows_every_table():
    created = re.findall(r"CREATE TABLE (\w+)", str([each.steps for each in MIGRATIONS]))
    assert {table.name for table in ALL_TABLES} | {"jobs"} == set(created)


@on_each_store
def test_a_team_moves_from_sqlite_and_back_with_identical_answers(checkout, variables, tmp_path):
    with (
        fresh_pair("sqlite+db", tmp_path / "first") as first,
        deployment_at(tmp_path / "first", forked=True, **first) as service,
    ):
        api = service.new_repo()
        held, expected = fill(api), answers(api)
        rows = checkout.json("admin", "export", "team.jsonl", env=first)["rows"]
    assert (checkout.root / "team.jsonl").stat().st_mode & 0o777 == 0o600
    assert checkout.json("admin", "import", "team.jsonl", env=variables)["rows"] == rows
    assert "is not empty" in checkout.error("admin", "import", "team.jsonl", env=variables)

    with deployment_at(tmp_path / "second", forked=True, **variables) as service:
        api = api._replace(url=service.url)
        assert answers(api) == expected
        piped = checkout.run("admin", "export", "-", env=variables).stdout
        assert api.act(held, "complete").status == 200
        assert (api.claim()["attempts"], api.claim()) == (1, None)
    assert piped == (checkout.root / "team.jsonl").read_text()


@pytest.mark.parametrize("pair", each(["sqlite+db"]))
def test_a_damaged_export_is_refused_before_anything_is_written(checkout, replica, variables):
    fill(replica().new_repo())
    head, *body, end = checkout.run("admin", "export", "-", env=variables).stdout.splitlines()
    target = {"AUWAI_DATABASE": f"sqlite://{checkout.root}/new.sqlite"}
    damaged = {
        "not a file that": [],
        "cut short": [head, *body],
        "not a JSON object": [head, body[0][:40]],
        "last line lists": [head, *body[1:], end],
        "from a newer auwai": [
            head.replace(str(SCHEMA_VERSION), str(SCHEMA_VERSION + 1)),
            *body,
            end,
        ],
        "line 2 of the export": [head, json.dumps(json.loads(body[0]) | {"table": "x; --"}), end],
    }
    for message, lines in damaged.items():
        assert message in checkout.error("admin", "import", "-", stdin="\n".join(lines), env=target)
    assert "has no Auwai tables" in checkout.error("admin", "export", "out", env=target)
    assert [name for name in ("new.sqlite", "out") if (checkout.root / name).exists()] == []
    assert "File exists" in checkout.error("admin", "export", "README.md", env=variables)
    as_saved_on_windows = "\ufeff" + "\r\n\r\n".join([head, *body, end, ""])
    checkout.run("admin", "import", "-", stdin=as_saved_on_windows, env=target)


@on_each_store
def test_prune_keeps_what_is_in_use_and_all_knowledge(checkout, replica, variables):
    def prune(days):
        deleted = checkout.json("admin", "prune", "--older-than", days, env=variables)
        assert [deleted.pop(kind) for kind in ("anchors", "claims", "reads")] == [0, 0, 0]
        return deleted

    api = replica().new_repo()
    held, before = fill(api), answers(api)
    assert prune(1) == {"snapshots": 0, "event_ids": 0, "jobs": 0}
    assert prune(0) == {"snapshots": 0, "event_ids": 12, "jobs": 1}  # the plan still has jobs
    api.act(held, "complete"), api.act(api.claim(), "complete")
    assert prune(0) == {"snapshots": 1, "event_ids": 0, "jobs": 2}
    assert answers(api) == before | {"snapshots": before["snapshots"][1:], "jobs": []}
    stored = sql(variables["AUWAI_DATABASE"], "SELECT chunk_id FROM file_chunks ORDER BY 1")
    assert stored == [("c1",), ("c3",)]

    again = events.event("read", {"chunk_id": "c1", "complete": True, "session": "later"})
    moved = events.read("c3@old", content_id="text-c3")
    api.sync(
        again,
        moved,
        events.read("c2"),
        events.claim("q2", citations=[events.cited("c2") | {"status": "verified"}]),
    )
    before = answers(api)
    deleted = checkout.json(
        "admin", "prune", "--older-than", 0, "--sessions-older-than", 0, env=variables
    )
    assert [deleted[kind] for kind in ("anchors", "claims", "reads")] == [1, 2, 2]
    assert api.rows("claims") == []
    assert all(answers(api)[name] == before[name] for name in ("coverage", "notes", "findings"))
    left = sql(variables["AUWAI_DATABASE"], "SELECT chunk_id, session FROM chunk_reads ORDER BY 1")
    assert left == [("c1", "later"), ("c3@old", "default")]


@on_each_store
def test_prune_keeps_the_former_chunks_of_the_files_that_stay(checkout, replica, variables):
    api = replica().new_repo()
    for new, old in (("n1", "o1"), ("n2", "o2")):
        event = events.snapshot({"a.lua": [new]})
        (file,) = event["data"]["files"]
        file["former_chunks"] = [file["chunks"][0] | {"chunk_id": old, "content_id": old}]
        api.sync(event)
    checkout.run("admin", "prune", "--older-than", 0, env=variables)
    for table, left in (("other_cuts", ["o2"]), ("chunk_overlaps", ["n2", "o2"])):
        stored = sql(variables["AUWAI_DATABASE"], f"SELECT chunk_id FROM {table} ORDER BY 1")
        assert [chunk_id for (chunk_id,) in stored] == left
    api.sync(events.read("o2"))
    assert api.get("/v1/coverage")["complete_chunks"] == 1


@pytest.mark.parametrize("pair", each(["sqlite+db"]))
def test_prune_spares_the_files_of_an_upload_in_progress(checkout, replica, variables):
    api = replica().new_repo()
    api.sync(events.snapshot(NEW, ["a.py"], upload_id="u", part=1, parts=2))
    checkout.run("admin", "prune", env=variables)
    api.sync(events.snapshot(NEW, ["b.py"], upload_id="u", part=2, parts=2))
    assert api.get("/v1/coverage")["total_chunks"] == 2


@on_each_store
def test_purge_removes_a_finding_for_good_or_a_whole_repository(checkout, replica, variables):
    service = replica()
    api, neighbour = service.new_repo(), service.new_repo()
    fill(api), fill(neighbour)
    untouched, cursor = answers(neighbour), api.get("/v1/changes")["next_cursor"]
    purge = ("admin", "purge", api.repo_id)
    assert "--yes" in checkout.run(*purge, env=variables, status=2).stderr
    assert "no finding f9" in checkout.error(*purge, "--finding", "f9", "--yes", env=variables)

    checkout.run(*purge, "--finding", "f1", "--yes", env=variables)
    api.sync(events.finding("f1", "A leaked phrase."))
    assert [row["finding_id"] for row in api.rows("findings")] == ["f2", "s"]
    (change,) = api.get("/v1/changes", cursor=cursor)["changes"]
    assert (change["finding_id"], change["finding"]) == ("f1", None)
    exported = checkout.run("admin", "export", "-", env=variables).stdout
    assert exported.count("leaked") == 4  # the neighbour's finding and note, and the word of each

    checkout.run(*purge, "--yes", env=variables)
    assert api.repo_id not in checkout.run("admin", "export", "-", env=variables).stdout
    assert answers(neighbour) == untouched
    assert "knows nothing" in checkout.error(*purge, "--yes", env=variables)


@on_each_store
def test_purge_removes_a_note_of_any_kind_with_its_disputes_for_good(checkout, replica, variables):
    fact = ids.fact_note_id("c1", "k", "agent-a")
    note_ids = "n1", "s", fact, ids.fact_note_id("c2", "k", "agent-a")

    def send(version):
        api.sync(
            events.note("n1", "leaked", question="leaked", version=version),
            events.note("s", "leaked", kind="summary", version=version),
            events.finding("s", "leaked", kind="summary"),
            events.note(fact, "leaked", kind="fact", version=version),
            events.facts("c1", {"k": "leaked", "other": "Harmless."}, "agent"),
            events.facts("c2", {"k": "leaked"}, "agent"),
            *(events.dispute(note_id, "leaked") for note_id in note_ids),
        )

    api = replica().new_repo()
    send(1)
    cursor = api.get("/v1/changes", kind="notes")["next_cursor"]
    purge = "admin", "purge", api.repo_id, "--yes", "--finding"
    for note_id in note_ids:
        checkout.run(*purge, note_id, env=variables)
    changes = api.get("/v1/changes", kind="notes", cursor=cursor)["changes"]
    assert [(it["note_id"], it["note"], it["disputes"]) for it in changes] == [
        (note_id, None, []) for note_id in note_ids
    ]
    covered = api.get("/v1/changes", kind="coverage")["changes"]
    assert {it["chunk_id"]: it["has_fact"] for it in covered} == {"c1": True, "c2": False}

    send(2)
    assert [row["text"] for row in api.rows("notes") + api.rows("facts")] == ["Harmless."] * 2
    assert "leaked" not in checkout.run("admin", "export", "-", env=variables).stdout
    assert "no such note" in checkout.error(*purge, "n1", env=variables)


@on_each_store
def test_a_repository_that_is_merged_into_a_new_id_gives_the_same_answers(
    checkout, replica, variables
):
    def told(api):
        found = answers(api)
        del found["repos"], found["changes"], found["note changes"]
        text = json.dumps(found).replace(api.repo_id, "")
        return re.sub(r'"job_id": "\w+"', "", text)

    service = replica()
    source, target = service.new_repo(), service.new_repo()
    fill(source)
    before = told(source)
    merge = "admin", "merge", source.repo_id, target.repo_id
    assert "--yes" in checkout.run(*merge, env=variables, status=2).stderr
    assert checkout.json(*merge, "--yes", env=variables)["jobs"] == 3
    assert told(target) == before
    assert checkout.json(*merge, "--yes", env=variables)["jobs"] == 0
    assert told(target) == before

    assert source.rows("repos") == []
    assert {job["repo_id"] for job in source.about(None).rows("jobs")} == {target.repo_id}
    back = "admin", "merge", target.repo_id, source.repo_id, "--yes"
    assert "has been merged into" in checkout.error(*back, env=variables)
    checkout.run("admin", "prune", env=variables)


@pytest.mark.parametrize("pair", each(["sqlite+db"]))
def test_prune_keeps_an_authors_only_read_though_it_names_no_lines(checkout, replica, variables):
    api = replica().new_repo()
    api.sync(events.snapshot(OLD), events.read("c1", complete=False))
    checkout.run("admin", "prune", "--sessions-older-than", 0, env=variables)
    (chunk,) = api.get("/v1/chunks", path="a.py")["chunks"]
    assert [reader["author"] for reader in chunk["readers"]] == ["agent-a"]
