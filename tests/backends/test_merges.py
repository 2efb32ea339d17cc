"""`auwai admin merge`, beside a running service."""

import pytest

from auwai_adapters.database import Table
from auwai_protocol import routes
from auwai_server.server import Server
from tests.support import events
from tests.support.backends import each, sql

pytestmark = pytest.mark.parametrize(
    "pair", each(["sqlite+db", "postgresql+db", "mysql+redis", "mariadb+db"])
)


@pytest.fixture
def repos(replica):
    service = replica()
    return service.new_repo(), service.new_repo()


@pytest.fixture
def merge(checkout, variables, repos):
    ids = [api.repo_id for api in repos]
    return lambda: checkout.run("admin", "merge", *ids, "--yes", env=variables)


def tree(name, **labels):
    return events.snapshot({"a.py": [name]}, labels=labels)


def column(api, name, field, **query):
    return [row[field] for row in api.rows(name, **query)]


def test_a_prune_takes_nothing_from_a_merge_under_way(checkout, variables, repos, monkeypatch):
    def prune():
        return checkout.json("admin", "prune", "--older-than", 0, env=variables)

    def pages_after_a_prune(*arguments, **options):
        prune()
        return pages(*arguments, **options)

    (source, target), pages = repos, Table.pages
    trees = tree("c0"), tree("c1", branch="task"), tree("c2")
    source.sync(*trees, events.read("c1"))
    target.sync(events.finding("f"))
    with monkeypatch.context() as patched:
        for name, value in variables.items():
            patched.setenv(name, value)
        patched.setattr(Table, "pages", pages_after_a_prune)
        Server({}, {}).merge(source.repo_id, target.repo_id)
    found = [target.get("/v1/coverage", snapshot=it["snapshot"]) for it in trees]
    assert [(it["total_chunks"], it["read_chunks"]) for it in found] == [(1, 0), (1, 1), (1, 0)]
    assert prune()["snapshots"] == 1


def test_a_rename_keeps_every_order(repos, merge):
    def orders(api):
        names = "snapshots", "branches", "plans", "notes", "findings", "facts", "claims", "answers"
        lists = {name: [row | {"repo_id": ""} for row in api.rows(name)] for name in names}
        return lists, column(api, "repos", "default_snapshot")

    source, target = repos
    for key in "zqam":
        source.sync(tree(key, branch=key), events.plan(key), events.claim(key, key))
        source.sync(events.note(f"n{key}"), events.dispute("nz", author=key))
        source.sync(events.finding(key), events.facts("m", {key: key}, "agent", author=key))
    source.sync(*(events.claim(f"k{n}", answer_id="long") for n in range(250, 0, -1)))
    before = orders(source)
    merge()
    assert orders(target) == before


def test_the_two_sides_snapshots_branches_and_plans_take_their_places_by_time(repos, merge):
    source, target = repos
    for api, key in zip([source, target] * 2, "zqam", strict=True):
        api.sync(tree(key, branch=key), events.plan(key))
    merge()
    assert column(target, "snapshots", "branch") == column(target, "plans", "plan_id") == [*"zqam"]
    assert column(target, "branches", "name") == [*"maqz"]
    assert column(target, "repos", "default_snapshot") == [tree("m")["snapshot"]]


@pytest.mark.parametrize("later", [0, 1], ids=["source", "target"])
def test_of_two_heads_of_a_rewritten_branch_the_later_stands(repos, merge, later):
    for api, commit in (repos[1 - later], "old"), (repos[later], "new"):
        api.sync(tree(commit, branch="task", commit=commit, dirty=False))
    merge()
    assert column(repos[1], "branches", "commit") == ["new"]


@pytest.mark.parametrize("is_rename", [True, False])
def test_a_pin_comes_along_only_where_it_displaces_no_default(
    checkout, variables, repos, merge, is_rename
):
    source, target = repos
    source.sync(tree("pinned", branch="release"), tree("later"))
    checkout.run("admin", "default", source.repo_id, "--pin", "release", env=variables)
    if not is_rename:
        target.sync(tree("own"))
    merge()
    default = tree("pinned" if is_rename else "own")["snapshot"]
    assert column(target, "repos", "default_snapshot") == [default]


def test_a_rename_does_not_let_a_writer_restore_in_anothers_name_again(variables, repos, merge):
    source, target = repos
    source.sync(events.finding("own"))
    sql(variables["AUWAI_DATABASE"], "UPDATE repos SET began_at = 1")
    merge()
    forged = events.finding("forged") | {"principal": "token"}
    target.as_("writer").post("/v1/sync", events=[forged], restoring="other")
    assert column(target, "findings", "finding_id") == ["own"]


@pytest.mark.parametrize("processes", [1, 3])
def test_a_merged_id_is_refused_and_not_taken_for_empty(checkout, replica, variables, processes):
    api = replica(processes=processes).new_repo().about("acme/own")
    api.sync(tree("c1"), events.finding("f"), events.facts("c1", {"k": "A fact."}))
    checkout.run("admin", "merge", api.repo_id, "acme/new", "--yes", env=variables)
    needed = {routes.CHUNKS: {"path": "a.py"}, routes.FACTS: {"chunk_id": "c1"}}
    replies = {
        route.path: api.try_get(route.path.format(finding_id="f"), **needed.get(route, {}))
        for route in (*routes.INGEST_ROUTES, routes.LIST_JOBS, routes.COUNT_JOBS)
        if route.method == "GET" and route is not routes.REPOS
    }
    replies |= {
        "create": api.try_post("/v1/jobs", kind="k"),
        "claim": api.try_post("/v1/jobs/claim", worker="w"),
        "look up": api.try_post("/v1/facts/lookup", chunk_ids=["c1"]),
        "retract": api.try_post("/v1/notes/retract", note_id="f"),
        "a token's only id": api.about(None).as_("one-repo").try_get("/v1/summary"),
    }
    advice = "auwai init --repo-id acme/new"
    assert {name: it.status for name, it in replies.items() if advice not in str(it.body)} == {}
    assert {it.problem for it in replies.values()} == {(409, "conflict")}
