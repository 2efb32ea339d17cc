"""Each branch's latest snapshot, and which snapshot the team sees by default."""

import pytest

from tests.support.team import add, agreed, default_of, push, snapshot_of


def branches(api, **query):
    return {row["name"]: row["snapshot"] for row in api.rows("branches", **query)}


def advance(checkout, text, date="2020-01-01T00:00:00Z"):
    checkout.write("README.md", f"# {text}\n")
    checkout.environment["GIT_COMMITTER_DATE"] = date
    return checkout.commit()


@pytest.fixture
def admin(new_checkout, service):
    database = f"sqlite://{service.parts['gateway'].log.parent}/knowledge.sqlite"
    return new_checkout("operator", {}, git=False, AUWAI_DATABASE=database)


def test_a_sparse_dirty_or_unpushed_tree_never_becomes_the_default(clone, api):
    alice, sparse = clone("alice"), clone("sparse", "--sparse")
    alice.run("sync")
    whole = snapshot_of(alice)
    sparse.run("sync")
    alice.write("README.md", "# Dirty\n")
    alice.run("sync")
    advance(alice, "Unpushed", date="2099-01-01T00:00:00Z")
    alice.run("sync")
    assert len(api.rows("snapshots", branch="main")) == 4
    assert (default_of(api), branches(api)) == (whole, {"main": whole})

    push(alice)
    alice.run("sync")
    advance(alice, "After the wrong date")
    push(alice)
    alice.run("sync")
    assert default_of(api) == snapshot_of(alice)


@pytest.mark.parametrize("how", [["-c", "task"], ["--detach"]], ids=["task branch", "detached"])
def test_the_default_goes_by_ancestry_under_any_local_name(clone, api, how):
    alice, bob, behind = clone("alice"), clone("bob"), clone("behind")
    alice.run("sync")
    advance(alice, "Newer, by a clock that is behind")
    push(alice)
    bob.git("fetch", "-q")
    bob.git("switch", "-q", *how, "origin/main")
    bob.run("sync")
    behind.run("sync")
    assert default_of(api) == branches(api)["main"] == snapshot_of(bob)


def test_a_shallow_clone_advances_the_default_and_a_merged_commit_does_not(clone, api):
    alice = clone("alice")
    alice.git("switch", "-q", "-c", "task")
    for step in range(3):
        advance(alice, f"Task {step}")
    alice.git("switch", "-q", "main")
    alice.write("other.txt", "other\n")
    push(alice)
    alice.run("sync")
    before = default_of(api)
    alice.git("merge", "-q", "--no-edit", "task")
    alice.git("push", "-q")
    alice.git("switch", "-q", "task")
    alice.run("sync")
    assert default_of(api) == before
    job = clone("job", "--depth", "1")
    job.run("sync")
    assert default_of(api) == snapshot_of(job) != before


def test_a_repository_with_no_remote_follows_its_own_branch(member, api):
    alice = member("alice")
    alice.git("branch", "-m", "trunk")
    for text in ("One", "Two"):
        advance(alice, text)
        alice.run("sync")
    clean = snapshot_of(alice)
    alice.write("README.md", "# Dirty\n")
    alice.run("sync")
    assert (default_of(api), branches(api)) == (clean, {"trunk": clean})


def test_two_branches_of_one_tree_keep_both_names(clone, api):
    alice = clone("alice")
    for name in ("task/one", "Task/two"):
        alice.git("switch", "-q", "-c", name)
        alice.run("sync")
    assert api.rows("snapshots")[0]["branches"] == ["Task/two", "main", "task/one"]
    assert [row["is_default"] for row in api.rows("branches", query="ONE", limit=1)] == [False]
    advance(alice, "Two")
    alice.run("sync")
    assert api.get("/v1/coverage", branch="Task/two")["snapshot"] == snapshot_of(alice)
    assert api.get("/v1/chunks", branch="task/one", path="big.py")["snapshot"] == default_of(api)
    assert api.try_get("/v1/findings", branch="none").problem == (404, "not_found")
    assert api.try_get("/v1/facts", branch="main", snapshot="s").problem == (400, "bad_request")


def test_an_operator_pins_the_default_and_resets_it_after_a_forced_push(clone, api, admin):
    alice = clone("alice")
    alice.run("sync")
    first, commit = snapshot_of(alice), alice.git("rev-parse", "HEAD")
    assert "It is pinned" in admin.run("admin", "default", api.repo_id, "--pin", commit[:8]).stdout
    advance(alice, "Mistake")
    push(alice)
    alice.run("sync")
    assert (default_of(api), api.rows("repos")[0]["pinned"]) == (first, True)
    assert "no snapshot" in admin.error("admin", "default", api.repo_id, "--pin", "nothing")
    assert admin.json("admin", "default", api.repo_id, "--reset")["snapshot"] == snapshot_of(alice)

    alice.run("sync")
    alice.git("reset", "-q", "--hard", commit)
    alice.git("push", "-q", "--force")
    alice.run("sync")
    assert default_of(api) != first
    admin.run("admin", "default", api.repo_id, "--reset")
    alice.run("sync")
    assert default_of(api) == first


def test_prune_keeps_each_branchs_latest_and_a_pruned_tree_comes_back(own_service):
    api, operator, member = own_service
    alice = member("alice")
    add(alice, "beside", "src/auth.py:12-13")
    alice.run("sync")
    alice.git("switch", "-q", "-c", "task")
    for text in ("One", "Two"):
        advance(alice, text)
        alice.run("sync")
    alice.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
    alice.run("sync")
    kept, dirty = set(branches(api).values()), snapshot_of(alice)

    operator.change("UPDATE snapshots SET published_at = published_at - 8 * 86400000")
    assert operator.json("admin", "prune")["snapshots"] == 1
    assert api.try_get("/v1/coverage", snapshot=dirty).status == 404
    assert operator.json("admin", "prune", "--older-than", 0)["snapshots"] == 1
    assert {row["snapshot"] for row in api.rows("snapshots")} == kept
    alice.run("sync")
    assert agreed(alice, api, snapshot=dirty) == {"beside": ("fresh", "src/auth.py", 13)}

    operator.change("UPDATE branches SET updated_at = 0")
    operator.run("admin", "prune", "--older-than", 0)
    assert list(branches(api)) == ["main"]
