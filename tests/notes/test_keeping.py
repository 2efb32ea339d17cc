"""What becomes a note, and what becomes of it when the code changes."""

import pytest

from tests.notes.answers import CART, LOGIN, answered, listed, places, recalled
from tests.support.checkout import functions


def test_an_answer_keeps_its_verified_claims_marks_the_uncited_and_drops_the_failed(checkout):
    answer = (
        "Logout clears the tokens (src/auth.py:18). That is probably enough. "
        "Users are saved by name (src/store.py:5). It calls `revoke(all)` (src/auth.py:18)."
    )
    note_id = answered(checkout, "What does logout do?", answer, status=1)
    (note,) = listed(checkout)
    assert (note["note_id"], note["kind"], note["question"]) == (
        note_id,
        "answer",
        "What does logout do?",
    )
    assert (
        note["text"]
        == "Logout clears the tokens (src/auth.py:18). [uncited: That is probably enough.]"
    )
    assert places(note) == [("src/auth.py", 18, 18, "fresh")]


def test_an_answer_with_no_verified_claim_is_no_note(checkout):
    assert answered(checkout, "How?", "Users are saved (src/store.py:5).", status=1) is None
    assert listed(checkout) == []
    assert checkout.run("notes", "list").stderr == "No notes.\n"


def test_a_later_draft_replaces_the_earlier_and_another_question_does_not(checkout, note_id):
    assert answered(checkout, LOGIN[0], "It compares digests (src/auth.py:14).") == note_id
    answered(checkout, *CART)
    answered(checkout, LOGIN[0], "It looks the user up (src/auth.py:11).", session="other")
    assert [note["text"].partition(" (")[0] for note in listed(checkout)] == [
        "It looks the user up",
        "It sums the price of each item",
        "It compares digests",
    ]


def test_without_a_question_only_an_answer_on_the_same_lines_is_a_draft(checkout):
    checkout.run("read", "src/auth.py")
    for answer in ("No salt (src/auth.py:14).", "Tokens go (auth.py:18).", "SHA (auth.py:13-14)."):
        checkout.run("verify", "-", stdin=answer)
    assert [note["text"].split()[0] for note in listed(checkout)] == ["SHA", "Tokens"]


def test_a_note_follows_its_lines_and_its_text_follows_too(checkout, note_id):
    checkout.edit("src/auth.py", '    """Check a password."""\n', '    """Check."""\n\n\n')
    (note,) = listed(checkout)
    assert places(note) == [("src/auth.py", 13, 15, "fresh"), ("src/auth.py", 16, 16, "fresh")]
    assert "at once (src/auth.py:13-15)" in note["text"]
    checkout.git("mv", "src/auth.py", "src/signin.py")
    (note,) = listed(checkout)
    assert (note["freshness"], "no salt (src/signin.py:16)" in note["text"]) == ("moved", True)


def test_a_note_on_edited_code_says_which_of_its_claims_is_in_doubt(checkout, note_id):
    checkout.edit("src/auth.py", "password.encode()", "salt + password.encode()")
    (note,) = recalled(checkout, "login password")
    assert [state for *_, state in places(note)] == ["fresh", "changed"]
    text = checkout.run("recall", "login password").stdout
    assert "its code has changed since" in text
    assert "(src/auth.py:11-13). [its code has changed: The password is hashed" in text
    (checkout.root / "src/auth.py").unlink()
    assert [note["freshness"] for note in listed(checkout)] == ["gone"]


def test_a_fact_outlives_an_edit_beside_it_and_may_span_chunks(checkout):
    checkout.write("steps.py", functions(40, lines=30))
    checkout.run("facts", "add", "Digests are compared with ==", "--at", "src/auth.py:14")
    checkout.run("facts", "add", "Every step multiplies", "--at", "steps.py:1-900")
    checkout.edit("src/auth.py", "record is None", "not record")
    (fact,) = checkout.facts("digests compared")
    assert (fact["start_line"], fact["stale"]) == (14, False)
    checkout.edit("steps.py", "value * 20 + 3 ", "value * 20 - 3 ")
    assert [note["freshness"] for note in listed(checkout, "--kind", "fact")] == [
        "changed",
        "fresh",
    ]


def test_a_summary_is_a_note_on_its_files_and_no_open_finding(checkout):
    checkout.run("fullread", "plan")
    job = checkout.json("fullread", "claim", "--worker", "w")["job"]["job_id"]
    checkout.run("fullread", "read", "--job", job)
    checkout.run("fullread", "done", "--job", job, "--summary", "Signing in, and a cart.")
    assert [finding["kind"] for finding in checkout.findings()] == ["summary"]
    assert checkout.run("findings", "list").stderr == "No findings.\n"
    assert "Signing in" not in checkout.run("report").stdout + checkout.run("recap").stdout
    (note,) = listed(checkout)
    assert (len(note["citations"]), note["freshness"], note["changed"]) == (4, "fresh", 0)
    checkout.edit("web/cart.ts", "item.price", "item.cost")
    assert "9% of its code has changed since" in checkout.run("recall", "signing in cart").stdout


@pytest.mark.parametrize("kind", ["answer", "fact", "finding"])
def test_a_retracted_note_is_gone_everywhere(checkout, kind):
    if kind == "answer":
        answered(checkout, *LOGIN)
    else:
        checkout.run(f"{kind}s", "add", "The hash has no salt", "--at", "src/auth.py:14")
    (note,) = listed(checkout)
    checkout.run("notes", "retract", note["note_id"][:8])
    assert listed(checkout) == recalled(checkout, "salt") == checkout.facts("salt") == []
    assert "salt" not in checkout.run("read", "src/auth.py", "--session", "new").stdout
    assert "no note is called" in checkout.error("notes", "show", note["note_id"])


def test_a_disputed_note_shows_the_objection_and_is_not_offered_unasked(checkout, note_id):
    checkout.run("notes", "dispute", note_id[:8], "The store adds a salt")
    for command in (["notes", "show", note_id], ["recall", "login password"]):
        assert ': "The store adds a salt"' in checkout.run(*command).stdout
    for command in (["read", "src/auth.py"], ["search", "login password"]):
        assert note_id[:8] not in checkout.run(*command).stdout


def test_gc_keeps_what_a_note_needs_to_find_its_lines(checkout, note_id):
    checkout.edit("src/auth.py", '"""Check a password."""', '"""Check."""\n    pass')
    checkout.run("gc", "--older-than", 0)
    assert places(listed(checkout)[0])[1] == ("src/auth.py", 15, 15, "fresh")
