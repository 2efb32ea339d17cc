"""A database, a queue and an export that an earlier release wrote open whole."""

import json
from typing import NamedTuple

import pytest

from auwai_protocol import VERSION, ids
from tests.support import events
from tests.support.backends import each, fresh_pair
from tests.support.checkout import Checkout, clean_environment
from tests.support.deployment import Api, deployment_at
from tests.support.releases import losses

FIRST, SECOND = {"a.py": ["c1"], "lib/b.py": ["c2"]}, {"a.py": ["c1"], "lib/b.py": ["c3", "c4"]}
UNFINISHED = {"a.py": ["c5"], "lib/b.py": ["c6"]}
# What to ask of a route, where its defaults would not do or would show too little.
QUERIES = {
    "/v1/facts": [{}, {"include_stale": "true"}, {"query": "salt"}, {"chunk_id": "c1"}],
    "/v1/findings": [{}, {"query": "leaked"}, {"status": "resolved"}, {"limit": 1}],
    "/v1/claims": [{}, {"chunk_id": "c1"}],
    "/v1/coverage": [{"by": "directory"}, {"by": "file", "snapshot": events.snapshot_id(FIRST)}],
    "/v1/chunks": [{"path": path} for path in SECOND],
    "/v1/jobs": [{}, {"plan_id": "p", "status": "queued"}],
}


class Left(NamedTuple):
    """What an earlier release's service was left with."""

    api: Api
    questions: list
    answers: dict
    held: dict  # a job under a lease
    sent: list  # events that it has acknowledged


def knowledge():
    """An event of each kind. A kind that is newer than a release must not be sent to it."""
    at = {"snapshot": events.snapshot_id(SECOND)}
    plan = {"plan_id": "p", "pack": "all", "context_window": 9, "chunker_version": 1}
    lines = {"path": "a.py", "chunk_id": "c1", "start_line": 2, "end_line": 3}
    return [
        events.snapshot(FIRST),
        events.snapshot(SECOND),
        events.snapshot(UNFINISHED, ["a.py"], upload_id="u", part=1, parts=2),
        events.facts("c1", {"login": "login(user) é🙂", "logout": "logout(session)"}, **at),
        events.facts("c1", {"remark": "It has no salt."}, source="agent", **at),
        events.facts("c2", {"save": "save(user)"}, path="lib/b.py"),
        events.read("c1", **at),
        events.read("c3", complete=False, author="agent-b", **at),
        events.finding("f1", "A leaked key.", severity="high", **lines, **at),
        events.finding("f2", status="resolved", status_version=1, **at),
        events.finding("f3", status="dismissed", status_version=1, **at),
        events.claim("q1", citations=[lines | {"status": "verified"}]),
        events.claim("q2", status="unread", chunk_ids=["c3"]),
        events.event("plan", plan | {"segments": 6, "chunks": 3, "tokens": 150}, **at),
    ]


def fill(service):
    api, sent = service.new_repo(), knowledge()
    api.sync(*sent)
    jobs = [{"kind": "k", "payload": {"plan_id": "p"}, "dedupe_key": f"s{n}"} for n in range(5)]
    api.act(api.post("/v1/jobs", jobs=jobs)["jobs"][-1], "cancel")
    api.act(api.claim(), "complete", result={"summary": "Fine."})
    api.act(api.claim(), "complete", status="failed")
    held = api.claim()
    statuses = [job["status"] for job in api.rows("jobs")]
    assert statuses == ["done", "failed", "leased", "queued", "cancelled"]

    # The release's own description of its API, so that no route is forgotten.
    paths = api.get("/openapi.json")["paths"]
    questions = [
        (path.format(**held), query)
        for path, methods in paths.items()
        if "get" in methods and path.startswith("/v1/")
        for query in QUERIES.get(path, [{}])
    ]
    cursors = {
        path: api.get(path, limit=1)["next_cursor"]
        for path in ("/v1/changes", "/v1/facts", "/v1/findings", "/v1/jobs")
    }
    questions += [(path, {"cursor": cursor}) for path, cursor in cursors.items()]
    return Left(api, questions, ask(api, questions), held, sent)


def ask(api, questions):
    return {f"{path} {query}": api.get(path, **query) for path, query in questions}


def check_that_work_goes_on(left, service):
    api = left.api._replace(url=service.url)
    assert api.get("/health")["version"] == VERSION
    assert losses(left.answers, ask(api, left.questions)) == []
    assert len(api.get("/v1/changes", kind="anchors")["changes"]) == 2  # f1 and q1 share theirs

    assert api.sync(*left.sent)["duplicates"] == len(left.sent)
    assert api.act(left.held, "complete").body["job"]["status"] == "done"
    assert api.create(kind="k", dedupe_key="s0")["result"] == {"summary": "Fine."}
    assert (api.claim()["dedupe_key"], api.claim()) == ("s3", None)

    notes = [(row["kind"], row["text"], row["citations"]) for row in api.rows("notes")]
    cited = {"path": "a.py", "chunk_id": "c1", "chunk_ids": ["c1"]}
    cited |= {"freshness": "fresh", "stale": False}
    assert notes == [
        ("finding", "No rate limit.", []),
        ("finding", "A leaked key.", [cited | {"start_line": 2, "end_line": 3}]),
        ("fact", "It has no salt.", [cited | {"start_line": 3, "end_line": 9}]),
    ]
    (found,) = api.rows("notes", query="salt")
    assert found["note_id"] == ids.fact_note_id("c1", "remark", "agent-a")

    cursor = api.get("/v1/changes")["next_cursor"]
    api.sync(events.finding("f4"))
    changes = api.get("/v1/changes", cursor=cursor)["changes"]
    assert [change["finding_id"] for change in changes] == ["f4"]
    api.sync(events.snapshot(UNFINISHED, ["lib/b.py"], upload_id="u", part=2, parts=2))
    assert api.get("/v1/coverage", snapshot=events.snapshot_id(UNFINISHED))["total_chunks"] == 2


@pytest.mark.parametrize(
    "pair", each(["sqlite+db", "postgresql+db", "mysql+db", "mariadb+db", "sqlite+redis"])
)
def test_todays_service_takes_over_the_stores(release, pair, tmp_path):
    with fresh_pair(pair, tmp_path) as variables:
        with release.serving(tmp_path / "old", **variables) as service:
            assert service.new_repo().get("/health")["version"] == release.version
            left = fill(service)
        with deployment_at(tmp_path / "today", forked=True, **variables) as service:
            check_that_work_goes_on(left, service)


@pytest.mark.parametrize("pair", each(["sqlite+db", "postgresql+db", "mysql+db", "mariadb+db"]))
def test_a_summary_is_known_by_its_job_and_a_purged_one_stays_gone(
    release, new_checkout, checkout, pair, tmp_path
):
    with fresh_pair(pair, tmp_path) as variables:
        with release.serving(tmp_path / "old", **variables) as service:
            api = service.new_repo()
            old = release.at(new_checkout("reader", AUWAI_KNOWLEDGE_TOKEN=api.token))
            old.run("init", "--url", api.url, "--repo-id", api.repo_id)
            old.run("fullread", "plan", "--jobs")
            old.run("fullread", "run", "--remote", "--exec", "cat >/dev/null; echo Summed up.")
            api.sync(events.finding("f1"), events.finding("purged"))
            for kind, result in [("review", {"finding_id": "f1"}), ("fullread", ["f1"])]:
                api.create(kind=kind)
                api.act(api.claim(), "complete", result=result)
            old.run("admin", "purge", api.repo_id, "--finding", "purged", "--yes", env=variables)
            cursor = api.get("/v1/changes", kind="findings")["next_cursor"]
            export = old.run("admin", "export", "-", env=variables).stdout
        imported = {"AUWAI_DATABASE": f"sqlite://{tmp_path}/imported.sqlite"}
        checkout.run("admin", "import", "-", stdin=export, env=imported)

        for name, settings in {"migrated": variables, "imported": imported}.items():
            with deployment_at(tmp_path / name, forked=True, **settings) as service:
                api = api._replace(url=service.url)
                api.sync(events.note("purged", kind="summary"))
                kinds = {row["text"]: row["kind"] for row in api.rows("notes")}
                assert kinds == {"Summed up.": "summary", "No rate limit.": "finding"}
                (change,) = api.get("/v1/changes", kind="findings", cursor=cursor)["changes"]
                assert change["finding"]["kind"] == "summary"


@pytest.fixture(scope="module")
def exported(release, tmp_path_factory):
    """What a service was left with, and the text of its export."""
    folder = tmp_path_factory.mktemp("export")
    operator = release.at(Checkout(folder, clean_environment(folder / "home")))
    with fresh_pair("sqlite+db", folder) as variables:
        with release.serving(folder, **variables) as service:
            left = fill(service)
        return left, operator.run("admin", "export", "-", env=variables).stdout


@pytest.mark.parametrize("pair", each(["sqlite+db", "postgresql+redis"]))
def test_an_export_imports_with_the_same_answers(exported, checkout, pair, tmp_path):
    left, export = exported
    with fresh_pair(pair, tmp_path) as variables:
        checkout.run("admin", "import", "-", stdin=export, env=variables)
        with deployment_at(tmp_path / "today", forked=True, **variables) as service:
            check_that_work_goes_on(left, service)


@pytest.mark.parametrize(
    ("version", "message"),
    [(2, "no schema version"), ("3", "no schema version"), (1000, "from a newer auwai")],
)
def test_an_export_is_called_newer_only_if_it_is(checkout, version, message):
    header = json.dumps({"format": "auwai-export", "schema_version": version})
    target = {"AUWAI_DATABASE": f"sqlite://{checkout.root}/new.sqlite"}
    assert message in checkout.error("admin", "import", "-", stdin=header, env=target)


def test_a_purge_on_either_side_holds_in_a_later_merge(release, checkout, tmp_path):
    with fresh_pair("sqlite+db", tmp_path) as variables:
        with release.serving(tmp_path / "old", **variables) as service:
            sides = {"first": service.new_repo(), "second": service.new_repo()}
            for name, api in sides.items():
                api.sync(*map(events.finding, ["kept", *sides]))
                purge = "admin", "purge", api.repo_id, "--finding", name, "--yes"
                release.at(checkout).run(*purge, env=variables)
        with deployment_at(tmp_path / "today", forked=True, **variables) as service:
            repo_ids = [api.repo_id for api in sides.values()]
            checkout.run("admin", "merge", *repo_ids, "--yes", env=variables)
            api = api._replace(url=service.url)
            api.sync(*map(events.finding, sides))
            assert [row["finding_id"] for row in api.rows("findings")] == ["kept"]
            assert [row["note_id"] for row in api.rows("notes")] == ["kept"]
