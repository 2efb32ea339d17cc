"""Notes in a team."""

import pytest

from tests.notes.answers import CART, LOGIN, answered, listed, recalled


@pytest.fixture
def alice(member, proxy):
    return member("alice", proxy.url)


@pytest.fixture
def bob(member, proxy):
    return member("bob", proxy.url)


def exchange(*members):
    for each in members:
        each.run("sync", "--pull")


def configure(checkout, text):
    config = checkout.root / ".auwai/config.toml"
    config.write_text(f"{config.read_text()}\n[notes]\n{text}\n")


def test_a_teammate_sees_the_quotes_whole_though_they_never_cross_the_wire(alice, bob, proxy, api):
    note_id = answered(alice, *LOGIN)
    exchange(alice, bob)
    (note,) = recalled(bob, "are passwords salted")
    assert (note["note_id"], note["text"], note["author"]) == (note_id, LOGIN[1], "alice")
    assert note["principal"]
    assert "sha256(password" not in "".join(proxy.requests + proxy.replies)
    assert "hashed by [code] with" in api.get("/v1/notes")["notes"][0]["text"]
    bob.run("verify", "-", stdin=f"No salt (src/auth.py:14, note {note_id[:8]}).")
    exchange(bob)
    assert "relayed" in [claim["status"] for claim in api.get("/v1/claims")["claims"]]


def test_a_teammate_sees_a_header_that_the_code_spells_as_a_constant(alice, bob, api):
    for each in (alice, bob):
        each.write("proxy.py", 'def peer(meta):\n    return meta["HTTP_X_REAL_IP"]\n')
    alice.run("read", "proxy.py")
    alice.run("verify", "-", stdin="The address is in the `X-Real-IP` header (proxy.py:2).")
    exchange(alice, bob)
    assert "in the [code] header" in api.get("/v1/notes")["notes"][0]["text"]
    assert "in the `X-Real-IP` header" in listed(bob)[0]["text"]


PASTED = [
    "`x = secret_algo(1)`",
    "\n~~~\nx = secret_algo(1)\n~~~\n",
    "\n````\n```\nx = secret_algo(1)\n```\n````\n",
    "```py\nx = secret_algo(1)\n```\n",
    "\n    x = secret_algo(1)\n",
    "<code>x = secret_algo(1)</code>",
    "<pre>\nx = secret_algo(1)\n</pre>\n",
]


def test_code_stays_here_however_a_question_or_an_answer_sets_it_off(alice, proxy, api):
    for number, code in enumerate(PASTED):
        answer = f"It has no salt (src/auth.py:14).\n\nYou could write:{code}"
        answered(alice, f"Why does `login()` fail with:{code}", answer, session=f"s{number}")
    exchange(alice)
    questions = [note["question"] for note in api.get("/v1/notes")["notes"]]
    assert [("`login()`" in it, "[code]" in it) for it in questions] == [(True, True)] * len(PASTED)
    assert "secret_algo" not in "".join(proxy.requests)


def test_a_teammate_with_other_code_gets_a_changed_note_and_no_quote(alice, bob):
    answered(alice, *LOGIN)
    bob.edit("src/auth.py", "sha256", "sha512")
    exchange(alice, bob)
    (note,) = listed(bob)
    assert note["freshness"] == "changed"
    assert "[its code has changed: The password is hashed by [code] with" in note["text"]


def test_drafts_disputes_and_retractions_reach_everyone(alice, bob):
    note_id = answered(alice, *LOGIN)
    exchange(alice, bob)
    assert "written in another checkout" in bob.error("notes", "retract", note_id, status=2)
    bob.run("notes", "dispute", note_id, "The store adds a salt")
    answered(alice, LOGIN[0], "It compares digests (src/auth.py:14).")
    exchange(bob, alice, bob)
    for each in (alice, bob):
        (note,) = listed(each)
        assert note["text"] == "It compares digests (src/auth.py:14)."
        assert [(it["author"], it["text"]) for it in note["disputes"]] == [
            ("bob", "The store adds a salt")
        ]
    alice.run("notes", "retract", note_id)
    exchange(alice, bob)
    assert listed(bob) == []


def test_each_kind_arrives_once_and_a_retracted_fact_leaves(alice, bob, api):
    alice.run("facts", "add", "Digests are compared with ==", "--at", "src/auth.py:14")
    alice.run("findings", "add", "No rate limit", "--at", "src/auth.py:9-14")
    alice.run("fullread", "plan", "--share", "--jobs")
    job = (
        "--remote",
        "--job",
        alice.json("fullread", "claim", "--remote", "--worker", "w")["job"]["job_id"],
    )
    alice.run("fullread", "read", *job)
    alice.run("fullread", "done", *job, "--summary", "Signing in, and a cart.")
    bob.edit("src/auth.py", "record is None", "not record")
    exchange(alice, bob)
    states = {note["kind"]: note["freshness"] for note in listed(bob)}
    assert (len(listed(bob)), states) == (
        3,
        {"fact": "fresh", "finding": "changed", "summary": "changed"},
    )
    alice.run("notes", "retract", listed(alice, "--kind", "fact")[0]["note_id"])
    exchange(alice, bob)
    assert bob.facts("digests", "--include-stale") == listed(bob, "--kind", "fact") == []
    assert sorted(note["kind"] for note in api.get("/v1/notes")["notes"]) == ["finding", "summary"]


def test_the_config_can_keep_notes_local(alice, bob, proxy):
    configure(alice, "share = false")
    answered(alice, *LOGIN)
    alice.run("facts", "add", "It has no salt", "--at", "src/auth.py:14")
    answered(bob, *CART)
    exchange(bob, alice, bob)
    assert "salt" not in "".join(proxy.requests)
    assert (len(listed(alice)), len(listed(bob))) == (3, 1)


def test_the_config_can_limit_whose_notes_are_offered(alice, bob):
    answered(alice, *LOGIN)
    configure(bob, 'authors = ["carol"]')
    exchange(alice, bob)
    assert recalled(bob, LOGIN[0]) == []
    assert "salt" not in bob.run("read", "src/auth.py").stdout + bob.run("search", "login").stdout
    assert len(listed(bob)) == 1


@pytest.mark.parametrize("text", ['share = "no"', 'authors = "carol"', "shared = false"])
def test_a_mistake_in_the_config_is_named(bob, text):
    configure(bob, text)
    assert f"notes.{text.split()[0]}" in bob.error("sync")
