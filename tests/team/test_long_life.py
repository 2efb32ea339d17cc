"""A sync judges only what has changed, and still leaves the service with all that has."""

import sqlite3

from auwai import Auwai
from tests.support.checkout import functions
from tests.support.proxy import running_proxy
from tests.support.team import add, agreed, events_sent

MOVED = functions(1, prefix="wandering")


def statuses(checkout, api):
    checkout.run("sync")
    return [claim["status"] for claim in api.rows("claims")]


def test_a_sync_does_no_more_work_for_claims_on_other_files(member, api, monkeypatch):
    alice, steps, connect = member("alice", files={"a.py": "x = 1\n"}), [], sqlite3.connect

    def counting(*arguments, **options):
        link = connect(*arguments, **options)
        link.set_progress_handler(lambda: steps.append(1), 1)
        return link

    def cost_beside(claims):
        code = functions(1, lines=60)
        alice.write("old.py", code)
        repo.read("old.py")
        repo.verify(" ".join(f"It adds (old.py:{n + 2})." for n in range(claims)))
        alice.write("old.py", code.replace("(value)", "(value=0)"))
        repo.sync(pull=True), repo.sync(pull=True)
        alice.write("a.py", f"x = {claims}\n")
        steps.clear()
        repo.sync(pull=True), repo.sync(pull=True)
        return len(steps)

    monkeypatch.setenv("AUWAI_KNOWLEDGE_TOKEN", api.token)
    monkeypatch.setattr(sqlite3, "connect", counting)
    repo = Auwai.open(alice.root)
    assert cost_beside(2) * 1.2 > cost_beside(60)
    assert {it["freshness"] for it in api.rows("claims", limit=100)} == {"fresh"}


def test_lines_that_come_back_in_another_file_are_noticed(member, api):
    alice = member("alice", files={"a.py": f"{MOVED}x = 1\n", "b.py": "y = 2\n"})
    alice.run("read", "a.py")
    alice.run("verify", "-", stdin="It adds (a.py:2-5).")
    add(alice, "adds", "a.py:2-5")
    alice.write("a.py", "x = 1\n")
    assert (statuses(alice, api), agreed(alice, api)["adds"][0]) == (["stale"], "gone")
    for above in (1, 2):
        alice.write("b.py", "y = 2\n" * above + MOVED)
        alice.commit()
        assert statuses(alice, api) == ["verified"]
        assert agreed(alice, api) == {"adds": ("moved", "b.py", 2 + above)}


def test_a_claim_follows_a_later_read_a_dispute_and_a_new_use(member, api):
    alice = member("alice")
    alice.run("read", "src/auth.py")
    note = alice.json("verify", "-", stdin="Nothing calls `logout` (src/auth.py:17-19).")["note_id"]
    answer = f"It saves (src/store.py:5). Nobody signs out [note {note[:8]}]."
    alice.run("verify", "-", "--session", "b", stdin=answer, status=1)
    assert statuses(alice, api) == ["verified", "unread", "unread"]
    alice.run("read", "src/store.py", "--session", "b")
    assert statuses(alice, api) == ["verified", "verified", "unread"]
    alice.run("notes", "show", note, "--session", "b")
    assert statuses(alice, api) == ["verified", "verified", "relayed"]
    alice.write("src/app.py", "from auth import logout\n\n\ndef leave(s):\n    logout(s)\n")
    assert statuses(alice, api) == ["incomplete", "verified", "stale"]
    alice.write("src/app.py", "x = 1\n")
    assert statuses(alice, api) == ["verified", "verified", "relayed"]
    alice.run("notes", "dispute", note, "A plugin does.")
    assert statuses(alice, api) == ["verified", "verified", "unread"]


def test_a_closed_findings_anchor_is_dropped_until_it_is_reopened(own_service):
    api, operator, member = own_service
    alice = member("alice")
    closed = add(alice, "closed", "src/auth.py:12-13")
    add(alice, "open", "src/auth.py:14")
    alice.run("findings", "dismiss", closed)
    alice.run("sync")
    alice.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
    alice.commit()
    alice.run("sync")
    assert operator.json("admin", "prune", "--older-than", 0)["anchors"] == 0
    assert operator.json("admin", "prune", "--sessions-older-than", 0)["anchors"] == 1
    alice.run("sync")
    assert len(alice.sql("SELECT * FROM anchors")) == 1
    assert {it["text"]: it["freshness"] for it in api.rows("findings")} == {
        "closed": "unjudged",
        "open": "fresh",
    }
    alice.run("findings", "reopen", closed)
    alice.run("sync")
    assert agreed(alice, api)["closed"] == ("fresh", "src/auth.py", 13)


def test_no_placement_is_sent_again_for_a_snapshot_that_prune_has_kept(own_service):
    api, operator, member = own_service
    alice = member("alice")
    add(alice, "beside", "src/auth.py:12-13")
    alice.run("sync")
    alice.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
    alice.commit()
    alice.run("sync")
    assert operator.json("admin", "prune", "--older-than", 0)["snapshots"] == 1
    with running_proxy(api.url) as proxy:
        alice.run("init", "--url", proxy.url)
        alice.run("sync")
    assert events_sent(proxy, "snapshot")
    assert events_sent(proxy, "placements") == []
    assert agreed(alice, api)["beside"] == ("fresh", "src/auth.py", 13)
