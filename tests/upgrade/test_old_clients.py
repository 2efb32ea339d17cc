"""An earlier release's client works against today's service, beside today's client."""

import pytest

from tests.support import events
from tests.support.checkout import functions
from tests.support.releases import losses

CODE = {f"m{n}.py": functions(8, prefix=f"m{n}") for n in range(2)}


def record_and_sync(checkout, name, place):
    """Sends each kind of event but a plan. Returns the id of the finding."""
    checkout.run("facts", "build")
    checkout.run("read", place)
    checkout.run("facts", "add", f"A remark by {name}.", "--at", place)
    checkout.run("verify", "-", stdin=f"A claim by {name} ({place}).")
    added = checkout.json("findings", "add", f"Found by {name}.", "--at", place)
    synced = checkout.json("sync")
    assert (synced["pending"], synced["rejected"]) == (0, 0)
    return added["finding"]["finding_id"]


def test_old_and_new_clients_share_what_they_know(old_member, member, api):
    old, new = old_member("old"), member("new")
    by_old = record_and_sync(old, "old", "src/auth.py:9-14")
    by_new = record_and_sync(new, "new", "src/store.py:1-5")
    assert len(api.rows("snapshots")) == 1
    assert [claim["author"] for claim in api.rows("claims")] == ["old", "new"]

    new.run("sync", "--pull")
    new.run("findings", "dismiss", by_old)
    new.run("sync")
    old.run("sync", "--pull")
    old.run("findings", "resolve", by_new)
    old.run("sync")
    new.run("sync", "--pull")

    for checkout in (old, new):
        statuses = {finding["author"]: finding["status"] for finding in checkout.findings()}
        assert statuses == {"old": "dismissed", "new": "resolved"}
        assert {fact["author"] for fact in checkout.facts("remark")} == {"old", "new"}
    coverage = old.json("coverage", "--remote", "--unread")
    assert coverage["read_chunks"] == 2
    assert losses(coverage, new.json("coverage", "--remote", "--unread")) == []
    assert old.json("doctor")["ok"]


def test_an_old_client_works_among_notes_summaries_and_relayed_claims(old_member, api):
    api.sync(events.finding("s1", kind="summary"), events.note("s1", kind="summary"))
    api.sync(events.note("n1"), events.dispute("s1"), events.claim("q1", status="relayed"))
    old = old_member("old")
    old.run("sync", "--pull")
    old.run("findings", "resolve", "s1")
    old.run("sync")
    assert [(row["kind"], row["status"]) for row in api.rows("findings")] == [
        ("summary", "resolved")
    ]
    assert old.json("doctor")["ok"]


def test_an_old_clients_reads_count_for_a_review_if_they_are_of_whole_chunks(old_member, member):
    old, job = old_member("old"), member("job", token="reader")
    for checkout in (old, job):
        checkout.edit("src/store.py", "user.name", "user.email")
    for lines, status in (("src/store.py:5", 1), ("src/store.py", 0)):
        old.run("read", lines)
        old.run("sync")
        job.run("review", "main", "--remote", "--by", "old", status=status)


@pytest.mark.parametrize("planner_is_old", [False, True], ids=["old reads", "old plans"])
def test_one_release_plans_a_full_read_and_the_other_reads(old_member, member, planner_is_old):
    old, new = old_member("old", files=CODE), member("new", files=CODE)
    planner, reader = (old, new) if planner_is_old else (new, old)
    plan = planner.json("fullread", "plan", "--jobs", "--context-window", 2000)

    job = reader.json("fullread", "claim", "--remote", "--worker", "w")["job"]
    held = "--remote", "--job", job["job_id"]
    page = reader.json("fullread", "read", *held, "--max-bytes", 0)
    assert "".join(chunk["text"] for chunk in page["chunks"]) == CODE["m0.py"]
    reader.run("fullread", "done", *held, "--summary", "By hand.")
    reader.run("fullread", "run", "--remote", "--exec", "cat >/dev/null; echo By the runner.")

    status = planner.json("fullread", "status", "--remote")
    assert (status["plan_id"], status["total"], status["done"]) == (plan["plan_id"], 2, 2)
    coverage = planner.json("coverage", "--remote")
    assert coverage["complete_chunks"] == coverage["covered_chunks"] == coverage["total_chunks"]
    planner.run("sync", "--pull")
    assert {finding["text"] for finding in planner.findings()} == {"By hand.", "By the runner."}
