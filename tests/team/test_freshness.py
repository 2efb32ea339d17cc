"""The service says of each note what a ledger at that snapshot would."""

from tests.support.checkout import functions
from tests.support.team import add, agreed, events_sent, push, snapshot_of


def across_two_chunks(checkout):
    """Lines that begin in the first chunk of big.py, and end in the second."""
    first, second, *_ = checkout.json("chunks", "big.py")["chunks"]
    return first["end_line"] - 3, second["start_line"] + 2, [first["chunk_id"], second["chunk_id"]]


def replace_line(checkout, path, number, text):
    lines = (checkout.root / path).read_text().split("\n")
    checkout.write(path, "\n".join([*lines[: number - 1], text, *lines[number:]]))


def test_findings_follow_a_teammates_edits_though_it_never_pulls(clone, api):
    alice, bob = clone("alice"), clone("bob")
    first, last, _ = across_two_chunks(alice)
    add(alice, "second chunk", f"big.py:{first}-{last}")
    add(alice, "beside", "src/auth.py:12-13")
    add(alice, "renamed", "src/store.py:4-5")
    add(alice, "deleted", "web/cart.ts:3")
    alice.run("sync")
    bob.run("index")
    replace_line(bob, "big.py", last, "    value = 0")
    bob.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
    bob.git("mv", "src/store.py", "src/users.py")
    bob.git("rm", "-q", "web/cart.ts")
    push(bob)
    bob.run("sync")

    assert {row["text"]: row["stale"] for row in api.rows("findings")} == {
        "second chunk": True,
        "beside": False,
        "renamed": False,
        "deleted": True,
    }
    assert agreed(bob, api) == {
        "second chunk": ("changed", "big.py", first),
        "beside": ("fresh", "src/auth.py", 13),
        "renamed": ("moved", "src/users.py", 4),
        "deleted": ("gone", "web/cart.ts", 3),
    }
    assert agreed(bob, api, snapshot=snapshot_of(bob)) == agreed(bob, api, branch="main")
    assert {state for state, *_ in agreed(alice, api, snapshot=snapshot_of(alice)).values()} == {
        "fresh"
    }


def test_a_finding_marks_every_chunk_that_it_spans(clone, api):
    alice = clone("alice")
    first, last, chunk_ids = across_two_chunks(alice)
    add(alice, "long", f"big.py:{first}-{last}")
    for _ in range(2):
        alice.run("sync")
        chunks = api.get("/v1/chunks", path="big.py")["chunks"]
        marked = [chunk["chunk_id"] for chunk in chunks if chunk["open_findings"]]
        assert marked == api.rows("findings")[0]["chunk_ids"] == alice.chunk_ids("big.py")[:2]
        assert [len(api.rows("findings", chunk_id=it["chunk_id"])) for it in chunks[:3]] == [
            1,
            1,
            0,
        ]
        files = api.get("/v1/coverage", by="file")["files"]
        assert [it["path"] for it in files if it["open_findings"]] == ["big.py"]
        alice.edit("big.py", "+ 1  # step", "+ 7  # step")
        push(alice)
    assert marked != chunk_ids


def test_new_code_of_a_branch_is_not_on_the_others(clone, api):
    alice, bob = clone("alice"), clone("bob")
    bob.run("sync")
    alice.git("switch", "-q", "-c", "task")
    alice.write("new.py", functions(1, prefix="novel"))
    alice.edit("src/store.py", "def save", "def erase(user):\n    del users[user]\n\n\ndef save")
    alice.commit()
    alice.run("read", "src/store.py")
    add(alice, "file", "new.py:2")
    add(alice, "function", "src/store.py:4-5")
    alice.run("sync")

    states = {row["text"]: (row["freshness"], row["stale"]) for row in api.rows("findings")}
    assert states == {"file": ("not_on_branch", True), "function": ("unjudged", True)}
    bob.run("sync", "--pull")
    alice.git("switch", "-q", "main")
    for checkout in (bob, alice):
        assert {state for state, *_ in agreed(checkout, api).values()} == {"not_on_branch"}
    assert "not on this branch" in bob.run("findings", "list").stdout
    assert len(bob.json("notes", "list", "--freshness", "not_on_branch")["notes"]) == 2
    assert {row["freshness"] for row in api.rows("findings", branch="task")} == {"fresh"}


def test_claims_answers_and_facts_follow_too(clone, api):
    alice, bob = clone("alice"), clone("bob")
    alice.run("read", "src/auth.py")
    alice.run("verify", "-", stdin="It hashes (src/auth.py:14). It clears (src/auth.py:18).")
    alice.run("facts", "add", "Clears tokens", "--at", "src/auth.py:18")
    alice.run("sync")
    bob.run("index")
    bob.edit("src/auth.py", "sha256", "md5")
    bob.edit("src/auth.py", "def logout(session)", "@public\ndef logout(session)")
    push(bob)
    bob.run("sync")

    claims = [(it["freshness"], it["citations"][0]["start_line"]) for it in api.rows("claims")]
    assert claims == [("changed", 14), ("fresh", 19)]
    assert [answer["freshness"] for answer in api.rows("answers")] == ["changed"]
    (fact,) = api.rows("facts", query="clears")
    assert (fact["freshness"], fact["stale"], fact["start_line"]) == ("fresh", False, 19)
    assert {it["kind"]: it["freshness"] for it in api.rows("notes")} == {
        "answer": "changed",
        "fact": "fresh",
    }


def test_a_note_changes_with_what_else_it_rests_on(clone, api):
    alice = clone("alice")
    alice.run("read", "src/auth.py", "src/store.py")
    absence = "Nothing calls `logout` (src/auth.py:17-19)."
    first = alice.json("verify", "-", "--question", "Who?", stdin=absence)["note_id"]
    alice.run("notes", "show", first, "--session", "other")
    alice.run("read", "src/store.py", "--session", "other")
    relay = f"It saves (src/store.py:5). Nobody signs out [note {first[:8]}]."
    alice.run("verify", "-", "--session", "other", stdin=relay)
    for expected in ("fresh", "changed"):
        alice.run("sync")
        here = {it["note_id"]: it["freshness"] for it in alice.json("notes", "list")["notes"]}
        assert here == {it["note_id"]: it["freshness"] for it in api.rows("notes")}
        assert list(here.values()) == [expected] * 2
        alice.write("src/app.py", "from auth import logout\n\n\ndef leave(s):\n    logout(s)\n")
        push(alice)


def test_a_summary_is_judged_by_its_files_with_no_ledgers_help(member, api, proxy):
    alice = member("alice", proxy.url, files={"a.py": functions(3)})
    alice.run("fullread", "plan")
    alice.run("fullread", "run", "--exec", "cat >/dev/null; echo Read.")
    for expected, change in [
        ("fresh", lambda: alice.git("mv", "a.py", "b.py")),
        ("moved", lambda: alice.git("rm", "-qf", "b.py")),
        ("gone", lambda: alice.write("a.py", functions(2))),
        ("changed", lambda: None),
    ]:
        alice.run("sync")
        (here,), (there,) = alice.json("notes", "list")["notes"], api.rows("notes")
        assert here["freshness"] == there["freshness"] == expected
        assert here["citations"][0].items() <= there["citations"][0].items()
        change()
        alice.commit()
    assert events_sent(proxy, "placements") == []


def test_only_what_has_moved_is_sent_and_it_serves_every_snapshot_with_that_file(
    member, api, proxy
):
    alice = member("alice", proxy.url)
    add(alice, "beside", "src/auth.py:12-13")
    add(alice, "untouched", "src/store.py:4-5")
    alice.run("sync")
    alice.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
    for text in ("Market", "Stall"):
        alice.write("README.md", f"# {text}\n")
        alice.commit()
        alice.run("sync")
        assert agreed(alice, api)["beside"] == ("fresh", "src/auth.py", 13)
    assert [len(data["placements"]) for data in events_sent(proxy, "placements")] == [1]


def test_a_new_clone_takes_the_word_of_a_ledger_that_saw_the_old_text(clone, api):
    alice = clone("alice")
    add(alice, "edited", "src/auth.py:14")
    add(alice, "deleted", "src/auth.py:12-13")
    alice.run("sync")
    alice.edit("src/auth.py", "sha256", "md5")
    alice.edit("src/auth.py", "import hashlib", "import a\nimport b\nimport hashlib")
    alice.edit("src/auth.py", "    if record is None:\n        return False\n", "")
    alice.edit("src/auth.py", "import b\n", "import b\nimport c\n")
    push(alice)
    carol = clone("carol")
    carol.run("sync", "--pull")
    guessed = agreed(carol, api)
    alice.run("sync", "--pull")
    carol.run("sync", "--pull")
    assert agreed(carol, api) == agreed(alice, api) != guessed
