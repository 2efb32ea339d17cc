"""A note is no evidence, but a claim may say that it rests on one."""

import pytest

from tests.notes.answers import LOGIN, answered, listed, places


def statuses(checkout, answer, *options, status=0):
    verdict = checkout.json("verify", "-", *options, stdin=answer, status=status)
    return [claim["status"] for claim in verdict["claims"]]


@pytest.fixture
def given(checkout, note_id):
    checkout.run("recall", LOGIN[0])
    return note_id[:8]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("There is no salt [note {}].", "relayed"),
        ("There is no salt. [note {}]", "relayed"),
        ("There is no salt (src/auth.py:14, note {}).", "relayed"),
        ("It calls `hashlib.sha256(password.encode())` (src/auth.py:12-14, note {}).", "relayed"),
        ("There is no salt (src/auth.py:14).", "unread"),
        ("Logout clears the tokens (src/auth.py:18, note {}).", "unread"),
        ("It calls `bcrypt.hash(password, 12)` (src/auth.py:14, note {}).", "misquoted"),
        ("There is no salt [note 0123abcd].", "missing"),
    ],
)
def test_a_claim_is_relayed_only_as_far_as_the_note_goes(checkout, given, claim, expected):
    assert statuses(checkout, claim.format(given), status=int(expected != "relayed")) == [expected]


def test_a_note_that_the_session_was_not_given_cannot_be_relayed(checkout, note_id):
    answer = f"There is no salt [note {note_id}]."
    (claim,) = checkout.json("verify", "-", stdin=answer, status=1)["claims"]
    assert claim["status"] == "unread"
    checkout.follow(claim["remedies"][0]["command"])
    assert statuses(checkout, answer) == ["relayed"]


def test_first_hand_asks_for_the_lines_and_reading_the_note_gives_them(checkout, given):
    answer = f"There is no salt (src/auth.py:14, note {given})."
    assert checkout.run("verify", "-", stdin=answer).stdout == "0 of 1 claim verified, 1 relayed.\n"
    assert statuses(checkout, answer, "--first-hand", status=1) == ["relayed"]
    page = checkout.json("read", f"note:{given}")
    assert [(it["start_line"], it["end_line"]) for it in page["chunks"]] == [(11, 14)]
    assert statuses(checkout, answer, "--first-hand") == ["verified"]


def test_a_relayed_claim_goes_stale_with_the_note(checkout, given):
    answer = f"There is no salt [note {given}]."
    assert statuses(checkout, answer) == ["relayed"]
    checkout.edit("src/auth.py", "password.encode()", "salt + password.encode()")
    assert [claim["status"] for claim in checkout.json("recap")["claims"]] == ["stale"]
    assert statuses(checkout, answer, status=1) == ["stale"]


def test_relaying_earns_no_coverage_and_never_becomes_first_hand(checkout, given):
    checkout.run("read", "src/store.py")
    answer = (
        f"No salt is used (src/auth.py:14, note {given}). Users are kept by name (src/store.py:5)."
    )
    second = checkout.json("verify", "-", "--question", "Are users safe?", stdin=answer)["note_id"]
    assert [read["path"] for read in checkout.json("recap")["reads"]] == ["src/store.py"]
    note = listed(checkout)[0]
    assert note["text"].startswith("[relayed: No salt is used")
    assert places(note) == [("src/store.py", 5, 5, "fresh")]
    checkout.run("notes", "show", second, "--session", "third")
    third = f"No salt is used (src/auth.py:14, note {second})."
    assert statuses(checkout, third, "--session", "third", status=1) == ["unread"]


def test_a_session_cannot_make_evidence_by_writing_a_fact(checkout):
    checkout.run("facts", "add", "There is no salt", "--at", "src/auth.py:14")
    (note,) = listed(checkout)
    assert statuses(checkout, f"No salt (src/auth.py:14, note {note['note_id']}).", status=1) == [
        "unread"
    ]


def test_a_relay_alone_makes_no_note(checkout, given):
    assert answered(checkout, "Salt?", f"None [note {given}].", "default") is None


def test_a_rewritten_note_must_be_given_again(checkout, given):
    answer = f"There is no salt (src/auth.py:14, note {given})."
    checkout.edit("src/auth.py", "password.encode()", "salt + password.encode()")
    assert answered(checkout, LOGIN[0], "It is salted (src/auth.py:14).").startswith(given)
    assert statuses(checkout, answer, status=1) == ["unread"]
    checkout.run("notes", "show", given.upper())
    assert statuses(checkout, f"It is salted [note {given}].") == ["relayed"]


@pytest.mark.parametrize("ending", ["edit", "retract", "dispute"])
def test_a_note_that_relays_another_lasts_no_longer_than_that(checkout, given, ending):
    checkout.run("read", "src/store.py")
    answer = f"No salt is used [note {given}]. Users are kept by name (src/store.py:5)."
    second = checkout.json("verify", "-", "--question", "Are users safe?", stdin=answer)["note_id"]
    if ending == "edit":
        checkout.edit("src/auth.py", "password.encode()", "salt + password.encode()")
    else:
        checkout.run("notes", ending, given, *["It is salted"] * (ending == "dispute"))
    note = checkout.json("notes", "show", second, "--session", "third")["note"]
    assert note["freshness"] == "changed"
    assert "[its note no longer holds: No salt is used" in note["text"]
    relay = f"No salt is used [note {second}]."
    assert statuses(checkout, relay, "--session", "third", status=1) == ["stale"]


def test_the_remedy_for_lines_that_a_note_covers_is_to_name_it(checkout, given):
    answer = "There is no salt (src/auth.py:14). It clears the tokens (src/auth.py:18)."
    claims = checkout.json("verify", "-", stdin=answer, status=1)["claims"]
    assert [claim["remedies"][0]["advice"] for claim in claims] == [
        f"add [note {given}] to the sentence, or read it",
        "read it",
    ]
