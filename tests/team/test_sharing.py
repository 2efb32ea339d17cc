"""What teammates learn from each other."""

import json

from tests.support import events
from tests.support.checkout import SAMPLE, functions


def test_turning_team_mode_on_shares_what_the_ledger_already_holds(checkout, api):
    checkout.run("facts", "build")
    checkout.run("read", *SAMPLE)
    checkout.run("findings", "add", "No salt", "--at", "src/auth.py:18-19")
    checkout.run("verify", "-", stdin="It clears (src/auth.py:18).")
    checkout.run("init", "--url", api.url, "--repo-id", api.repo_id)
    checkout.environment["AUWAI_KNOWLEDGE_TOKEN"] = api.token
    waiting = checkout.json("sync", "--status")["pending"]
    assert api.rows("facts") == []

    assert checkout.json("sync").items() >= {"sent": waiting, "pending": 0, "rejected": 0}.items()
    assert checkout.json("sync")["sent"] == 0
    assert api.get("/v1/coverage")["semantic_coverage"] == 1
    assert api.rows("facts", query="allow")[0]["start_line"] == 25
    assert api.rows("findings")[0]["start_line"] == 18
    assert api.rows("claims")[0]["citations"][0]["start_line"] == 18
    (snapshot,) = api.rows("snapshots")
    assert (snapshot["branch"], snapshot["dirty"], snapshot["default_branch"]) == (
        "main",
        False,
        True,
    )

    checkout.edit("src/auth.py", "tokens.clear", "tokens.pop")
    checkout.run("sync")
    assert api.rows("claims")[0]["status"] == "stale"


def test_pulled_knowledge_lands_on_the_right_lines_of_a_different_checkout(member):
    alice, bob = member("alice"), member("bob")
    alice.run("facts", "build")
    alice.run("facts", "add", "Sums prices", "--at", "web/cart.ts:3")
    alice.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    alice.run("sync", "--pull")
    bob.edit("src/auth.py", "import hashlib", "import a\nimport b\nimport hashlib")
    assert bob.json("sync", "--pull")["pulled"] > 0

    assert [(f["author"], f["principal"], f["start_line"]) for f in bob.facts("sums")] == [
        ("alice", "token", 3)
    ]
    assert [(f["freshness"], f["start_line"]) for f in bob.findings()] == [("fresh", 16)]
    assert (
        len(alice.facts("sums"))
        == len(alice.facts("Check a password"))
        == len(alice.findings())
        == 1
    )
    assert bob.json("sync", "--pull")["pulled"] == 0


def test_conflicting_statuses_converge(member, api):
    alice, bob = member("alice"), member("bob")
    finding_id = alice.json("findings", "add", "No salt")["finding"]["finding_id"]
    alice.run("sync")
    bob.run("sync", "--pull")
    alice.run("findings", "dismiss", finding_id)
    bob.run("findings", "resolve", finding_id)
    for each in (bob, alice, bob):
        each.run("sync", "--pull")
    everywhere = alice.findings() + bob.findings() + api.rows("findings")
    assert [(f["status"], f["author"]) for f in everywhere] == [("resolved", "alice")] * 3


def test_a_change_of_status_travels_both_ways_and_the_later_one_wins(member, api):
    alice, bob = member("alice"), member("bob")
    finding_id = alice.json("findings", "add", "No salt")["finding"]["finding_id"]
    alice.run("sync")
    bob.run("sync", "--pull")
    for actor, other, verb in [(bob, alice, "resolve"), (alice, bob, "dismiss")]:
        status = actor.json("findings", verb, finding_id)["finding"]["status"]
        actor.run("sync")
        other.run("sync", "--pull", "--resend")
        everywhere = alice.findings() + bob.findings() + api.rows("findings")
        assert [(f["status"], f["text"]) for f in everywhere] == [(status, "No salt")] * 3


def test_a_claim_syncs_each_status_that_it_passes_through(member, api):
    alice = member("alice")

    def shared():
        alice.run("sync")
        (claim,) = api.rows("claims")
        return claim["status"], claim["citations"][0]["status"]

    alice.run("verify", "-", stdin="It clears (src/auth.py:18).", status=1)
    assert shared() == ("unread", "unread")
    alice.run("read", "src/auth.py:18")
    assert shared() == ("verified", "verified")
    alice.edit("src/auth.py", "tokens.clear", "tokens.pop")
    assert shared() == ("stale", "stale")
    alice.git("checkout", ".")
    assert shared() == ("verified", "verified")


def test_a_fact_removed_at_the_service_is_removed_by_the_next_pull(member, api):
    bob = member("bob")
    (chunk_id,) = bob.chunk_ids("README.md")
    for texts in ({"k1": "first thought", "k2": "second thought"}, {"k2": "second thought"}):
        api.sync(events.facts(chunk_id, texts, source="agent"))
        bob.run("sync", "--pull")
        assert {fact["text"] for fact in bob.facts("thought")} == set(texts.values())


def test_pulled_text_loses_its_control_codes_and_its_paths_open_nothing(member, api, tmp_path):
    (tmp_path / "private.txt").write_text("private\n")
    text = "\x1b]0;title\x07look \x1b[31mhere\x08"
    api.sync(
        events.finding("f1", text, "e\x1b[2Jve", path="../private.txt", start_line=1, end_line=1)
    )
    api.sync(events.finding("f2", chunk_id="unknown"))
    bob = member("bob")
    bob.run("sync", "--pull")
    found = [(f["text"], f["author"], f["freshness"]) for f in bob.findings()]
    assert found == [("look here", "eve", "gone"), ("No rate limit.", "agent-a", "gone")]


def test_a_token_that_may_only_read_can_pull_and_see_coverage(member):
    alice, guest = member("alice"), member("guest", token="reader")
    alice.run("facts", "build")
    alice.run("read", *SAMPLE)
    alice.run("sync")
    assert "Nothing was sent" in guest.run("sync", "--pull").stderr
    assert guest.facts("login")
    assert guest.json("coverage", "--remote")["semantic_coverage"] == 1


def test_a_one_file_change_is_published_as_that_file_alone(member, api, proxy):
    files = {f"m{n}.py": functions(2, prefix=f"m{n}") for n in range(40)}

    def published(checkout):
        proxy.requests.clear()
        checkout.run("sync")
        sent = (json.loads(request.partition("\n\n")[2])["events"] for request in proxy.requests)
        parts = [event["data"] for batch in sent for event in batch]
        return [f["path"] for part in parts for f in part["files"]], parts[-1]["removed"]

    assert len(published(member("alice", proxy.url, files=files))[0]) == 40
    bob = member("bob", proxy.url, files=files)
    assert published(bob) == ([], [])
    bob.edit("m7.py", "+ 1", "+ 9")
    (bob.root / "m8.py").unlink()
    assert published(bob) == (["m7.py"], ["m8.py"])
    index = bob.json("index")
    assert api.get("/v1/coverage", snapshot=index["snapshot"])["total_chunks"] == index["chunks"]
