"""`auwai gc`, and the same work as the indexer does it daily."""

import os

import pytest

from auwai import Auwai
from auwai.checkout import sessions
from auwai.ledger.packing import packed
from tests.agents.agent import Agent
from tests.support.checkout import functions

OLD = "def forgettable():\n    return 1\n"
DAY = 24 * 3600 * 1000


@pytest.fixture
def checkout(new_checkout):
    checkout = new_checkout(files={"a.py": OLD})
    checkout.run("facts", "build")
    return checkout


def rewrite(checkout):
    checkout.write("a.py", "def other():\n    return 2\n")
    checkout.run("index")


def collected(checkout, days=0):
    return checkout.json("gc", "--older-than", days)["collected_chunks"]


def is_kept(checkout):
    has_facts = bool(checkout.facts("forgettable", "--include-stale"))
    assert has_facts == bool(checkout.sql("SELECT 1 FROM contents WHERE code = ?", packed(OLD)))
    return has_facts


def test_an_old_chunk_goes_with_its_text_and_facts_and_can_come_back(checkout):
    assert collected(checkout) == 0
    rewrite(checkout)
    assert checkout.json("gc")["collected_chunks"] == 0
    assert is_kept(checkout)
    assert collected(checkout) == 1
    assert not is_kept(checkout)
    checkout.write("a.py", OLD)
    assert [fact["stale"] for fact in checkout.facts("forgettable")] == [False]


def test_text_that_moved_to_another_file_outlives_its_old_chunk(checkout):
    checkout.git("mv", "a.py", "b.py")
    assert collected(checkout) == 1
    assert checkout.json("read", "b.py")["chunks"][0]["text"] == OLD


NEEDS = {
    "read": lambda c: c.run("read", "a.py:1"),
    "finding": lambda c: c.run("findings", "add", "Always one", "--at", "a.py:2"),
    "claim": lambda c: c.run("verify", "-", stdin="It gives one (a.py:2).", status=1),
    "agent's fact": lambda c: c.run("facts", "add", "Gives one", "--at", "a.py:2"),
}


@pytest.mark.parametrize("record", NEEDS.values(), ids=list(NEEDS))
def test_a_chunk_that_knowledge_rests_on_is_kept(checkout, record):
    record(checkout)
    rewrite(checkout)
    assert collected(checkout) == 0
    assert is_kept(checkout)


def test_a_lease_keeps_its_chunks_until_it_is_finished(checkout):
    checkout.run("fullread", "plan")
    job = checkout.json("fullread", "claim", "--worker", "w")["job"]
    rewrite(checkout)
    assert collected(checkout) == 0
    checkout.run("fullread", "done", "--job", job["job_id"], "--summary", "Gone.", "--failed")
    assert collected(checkout) == 1


def test_knowledge_that_rests_on_no_chunk_holds_none_back(checkout):
    checkout.run("findings", "add", "In general")
    checkout.run("verify", "-", stdin="It is there (b.py:2). Or not.", status=1)
    rewrite(checkout)
    assert collected(checkout) == 1


@pytest.mark.parametrize(("days", "kept"), [(13, True), (15, False)])
def test_indexing_forgets_a_chunk_two_weeks_after_it_left(checkout, days, kept):
    rewrite(checkout)
    checkout.sql("UPDATE chunks SET left_at = left_at - ?", days * DAY)
    checkout.sql("UPDATE meta SET value = value - ? WHERE key = 'collected_at'", days * DAY)
    checkout.write("b.py", "x = 1\n")
    assert is_kept(checkout) == kept


def test_facts_that_were_collected_before_a_sync_are_not_missed_by_it(member):
    alice = member("alice", files={"a.py": OLD})
    alice.run("facts", "build")
    rewrite(alice)
    assert collected(alice) == 1
    report = alice.json("sync")
    assert (report["rejected"], report["pending"]) == (0, 0)


def answer_in(checkout, session):
    checkout.run("read", "a.py", "--session", session)
    checkout.run("verify", "-", "--session", session, stdin="It gives one (a.py:2).")


def test_old_sessions_go_and_leave_notes_and_coverage_as_they_were(checkout):
    checkout.write("b.py", functions(300))
    checkout.run("read", "b.py", "--max-bytes", 0)
    answer_in(checkout, "first"), answer_in(checkout, "second")
    checkout.write("b.py", "x = 1\n")
    before = checkout.json("coverage"), checkout.json("notes", "list")
    report = checkout.json("gc", "--older-than", 0, "--sessions-older-than", 0)
    assert (report["collected_claims"], report["collected_reads"]) == (
        2,
        report["collected_chunks"] + 1,
    )
    assert list((checkout.root / ".auwai/sessions").iterdir()) == []
    assert report["freed_bytes"] > 0 == checkout.sql("PRAGMA freelist_count")[0][0]
    assert (checkout.json("coverage"), checkout.json("notes", "list")) == before
    rewrite(checkout)
    checkout.run("gc", "--older-than", 0, "--sessions-older-than", 0)
    assert is_kept(checkout)


def test_sessions_expire_as_configured_and_no_sooner_after_an_upgrade(checkout):
    def expired():
        return checkout.json("gc")["collected_claims"]

    answer_in(checkout, "first")
    checkout.sql("UPDATE claims SET created_at = created_at - ?", 91 * DAY)
    assert expired() == 0
    checkout.sql("UPDATE meta SET value = value - ? WHERE key = 'retention_from'", 91 * DAY)
    for days in ('"forever"', 92):
        checkout.write(".auwai/config.toml", f"[retention]\nsession_days = {days}\n")
        assert expired() == 0
    checkout.write(".auwai/config.toml", "")
    assert expired() == 1


def test_what_the_team_has_yet_to_hear_of_does_not_expire(member):
    alice = member("alice", files={"a.py": OLD})
    answer_in(alice, "first"), answer_in(alice, "second")
    for expected in ((0, 0), (2, 1)):
        report = alice.json("gc", "--sessions-older-than", 0)
        assert (report["collected_claims"], report["collected_reads"]) == expected
        alice.run("sync")


def age_sessions(checkout):
    for file in (checkout.root / ".auwai/sessions").iterdir():
        os.utime(file, (0, 0))


def test_an_old_session_that_has_just_been_given_a_note_is_not_idle(checkout):
    answer_in(checkout, "first")
    checkout.run("begin", "A long task")
    age_sessions(checkout)
    (note,) = checkout.json("notes", "list")["notes"]
    checkout.run("gc", "--sessions-older-than", 30)
    checkout.run("verify", "-", stdin=f"It gives one [note {note['note_id']}].")


def test_an_idle_sessions_files_go_only_once_its_rows_have(checkout, monkeypatch):
    answer_in(checkout, "first")
    checkout.run("recall", "it gives one")
    age_sessions(checkout)
    left = []
    monkeypatch.setattr(
        sessions, "remove", lambda *_: left.append(checkout.sql("SELECT * FROM given_notes"))
    )
    Auwai.open(checkout.root).gc(sessions_older_than=30)
    assert left == [[]]


def test_a_read_that_a_hook_may_take_back_does_not_replace_an_old_one(checkout):
    claude = Agent(checkout)
    checkout.run("read", "a.py", "--session", "old")
    checkout.sql("UPDATE reads SET read_at = 0")
    checkout.sql("UPDATE deliveries SET at = 0")
    checkout.run("read", "a.py", "--session", "s1")
    checkout.run("gc", "--sessions-older-than", 30)
    call = {"tool_name": "Bash", "tool_input": {"command": "auwai read a.py --session s1 | wc -l"}}
    claude.send("PostToolUse", **call, tool_response={"stdout": "3\n", "stderr": ""})
    assert checkout.sql("SELECT session FROM reads") == [("old",)]
