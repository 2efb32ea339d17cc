"""Extracted facts are most of what a tree could send, so they travel only where they are lacked."""

import json

from tests.support.checkout import functions

FILES = {f"m{n}.py": functions(1, 1, prefix=f"m{n}") for n in range(400)}


def synced(checkout, proxy, *options):
    """Its report, the events that it has sent, and the changes that it has been given."""
    proxy.requests.clear()
    proxy.replies.clear()
    report = checkout.json("sync", *options)
    bodies = (it.partition("\n\n")[2] for it in proxy.requests if it.startswith("POST"))
    events = [event for body in bodies for event in json.loads(body).get("events", [])]
    changes = [change for it in proxy.replies for change in json.loads(it).get("changes", [])]
    return report, events, changes


def paths_of(events):
    return [event["data"]["path"] for event in events if event["type"] == "facts"]


def test_a_tree_is_sent_once_after_the_notes_and_pulled_only_where_it_differs(member, api, proxy):
    alice = member("alice", proxy.url, files=FILES | {"hers.py": "def only_hers(): pass\n"})
    bob = member("bob", proxy.url, files=FILES | {"z.py": "def only_his(): pass\n"})
    alice.run("facts", "build")
    alice.run("findings", "add", "Recorded after the build")
    _, events, _ = synced(alice, proxy)
    assert next(it["type"] for it in events if it["type"] != "snapshot") == "finding"
    assert sorted(paths_of(events)) == sorted([*FILES, "hers.py"])
    assert len(proxy.requests) < 12

    _, _, changes = synced(bob, proxy, "--pull")
    pulled = [fact for it in changes if it["kind"] == "facts" for fact in it["facts"]]
    assert [fact["path"] for fact in pulled] == ["hers.py"]
    assert [fact["author"] for fact in bob.facts("only_hers", "--include-stale")] == ["alice"]

    bob.run("facts", "build")
    report, events, _ = synced(bob, proxy)
    assert paths_of(events) == ["z.py"]
    assert (report["duplicates"], report["pending"]) == (len(FILES), 0)
    assert len(api.rows("facts", kind="function", include_stale="true")) == len(FILES) + 2


def test_facts_that_differ_under_one_chunk_are_sent_again(member, api):
    methods = functions(150).replace("\n", "\n    ")
    alice = member("alice", files={"a.py": f"class Before:\n    {methods}"})
    bob = member("bob", files={"a.py": f"class After:\n    {methods}"})
    assert set(alice.chunk_ids()) & set(bob.chunk_ids())
    for each in (alice, bob):
        each.run("facts", "build")
        each.run("sync")
    assert len(api.rows("facts", query="After.step", include_stale="true")) == 150


def test_the_facts_of_a_forgotten_chunk_come_with_a_finding_on_it(member):
    alice, bob = member("alice"), member("bob")
    alice.run("facts", "build")
    alice.run("sync")
    bob.run("sync", "--pull")
    bob.edit("src/store.py", "def save(user)", "def keep(user)")
    bob.run("gc", "--older-than", 0)
    assert bob.facts("save", "--include-stale") == []

    alice.run("findings", "add", "Overwrites", "--at", "src/store.py:5")
    alice.run("sync")
    bob.run("sync", "--pull")
    assert [fact["author"] for fact in bob.facts("save", "--include-stale")] == ["alice"]
