"""A finding's history, and what a team makes of it."""

from tests.support import events
from tests.support.checkout import functions
from tests.support.team import add, agreed, push


def told(history):
    return [(it["action"], it["author"], it["principal"], it["text"]) for it in history]


def test_every_change_is_in_the_history_of_each_member_and_of_the_service(member, api):
    alice, bob = member("alice"), member("bob", token="second-admin")
    found = add(alice, "No salt", "src/auth.py:14")
    alice.run("findings", "edit", found, "--text", "No salt or pepper")
    alice.run("sync")
    bob.run("findings", "comment", found[:6], "Seen in production")
    bob.run("findings", "edit", found, "--severity", "high", "--at", "src/auth.py:11-14")
    bob.run("findings", "resolve", found, "--note", "Rotated")
    bob.run("sync")
    api.post("/v1/findings/status", finding_id=found, status="open", note="Not all", author="lead")
    api.post("/v1/findings/comment", finding_id=found, text="By Friday")

    shown = api.get(f"/v1/findings/{found}")
    assert told(shown["history"]) == [
        ("edited", "alice", "token", "No salt or pepper"),
        ("commented", "bob", "second-admin", "Seen in production"),
        ("edited", "bob", "second-admin", None),
        ("resolved", "bob", "second-admin", "Rotated"),
        ("reopened", "lead", "token", "Not all"),
        ("commented", "token", "token", "By Friday"),
    ]
    assert shown["history"][0]["was"] == "No salt"
    for checkout in (alice, bob):
        checkout.run("sync", "--pull")
        detail = checkout.json("findings", "show", found)
        assert told(detail["history"]) == told(shown["history"])
        assert [it["at"] for it in detail["history"]] == [it["at"] for it in shown["history"]]
        assert detail["created_at"] == shown["finding"]["created_at"]
        assert (detail["finding"]["severity"], detail["finding"]["status"]) == ("high", "open")
        assert agreed(checkout, api) == {"No salt or pepper": ("fresh", "src/auth.py", 11)}


def test_only_its_own_principal_rewords_a_finding(member, api):
    alice, bob = member("alice"), member("bob", token="second-admin")
    found = add(alice, "No salt")
    alice.run("sync")
    assert "findings comment" in bob.error("findings", "edit", found, "--text", "Fine", status=2)
    reply = api.as_("second-admin").try_post("/v1/findings/edit", finding_id=found, text="Fine")
    assert reply.problem == (403, "forbidden")
    api.post("/v1/findings/edit", finding_id=found, text="No pepper")
    alice.run("sync", "--pull", "--resend")
    assert list(agreed(alice, api)) == ["No pepper"]


def test_show_finds_the_old_lines_of_a_teammates_finding_in_git(clone):
    alice = clone("alice")
    found = add(alice, "No salt", "src/auth.py:14")
    alice.run("sync")
    alice.edit("src/auth.py", "sha256", "scrypt")
    push(alice)
    for checkout in (alice, clone("carol")):
        detail = checkout.json("findings", "show", found)
        assert ("sha256" in detail["then"]["text"], "scrypt" in detail["now"]["text"]) == (
            True,
            True,
        )
    shallow = clone("job", "--depth", "1")
    assert "never had that text" in shallow.run("findings", "show", found).stdout


def test_what_is_fixed_on_a_branch_stays_open_where_the_lines_are(clone, api):
    alice, bob = clone("alice"), clone("bob")
    fixed, late = add(alice, "No salt", "src/auth.py:14"), add(alice, "Leak", "src/auth.py:18")
    harmless = add(alice, "Odd", "src/auth.py:12")
    alice.run("sync")
    alice.git("switch", "-q", "-c", "fix")
    alice.edit("src/auth.py", "sha256", "scrypt")
    for each in (fixed, late, harmless):
        alice.run("findings", "resolve", each)
    alice.edit("src/auth.py", "tokens.clear", "tokens.revoke")
    alice.commit()
    alice.run("sync")

    def open_in(checkout, **where):
        agreed(checkout, api, **where)
        here = checkout.json("findings", "list", "--status", "open")["findings"]
        there = api.rows("findings", status="open", **where)
        assert [it["text"] for it in here] == [it["text"] for it in there]
        assert len(checkout.json("notes", "list")["notes"]) == len(here)
        return [(it["text"], it["status"], it["fixed_elsewhere"]) for it in here]

    assert open_in(alice, branch="fix") == []
    assert open_in(bob) == [("No salt", "resolved", True), ("Leak", "resolved", True)]
    assert "fixed elsewhere, but not here" in bob.run("read", "src/auth.py:14").stdout
    assert "No salt" not in alice.run("read", "src/auth.py:14").stdout
    assert "Open findings: 2" in bob.run("report").stdout
    assert (
        sum(it["open_findings"] for it in api.get("/v1/chunks", path="src/auth.py")["chunks"]) == 2
    )

    bob.run("findings", "resolve", late)
    bob.run("sync")
    assert open_in(bob) == [("No salt", "resolved", True)]
    bob.git("pull", "-q", alice.root, "fix")
    bob.git("push", "-q")
    bob.run("sync")
    assert open_in(bob) == []


def test_adding_a_near_repeat_of_a_teammates_finding_says_so(member):
    alice, bob = member("alice"), member("bob")
    first = add(alice, "Login has no rate limit", "src/auth.py:9-14")
    alice.run("sync")
    added = bob.run("findings", "add", "No rate limiting on login", "--at", "src/auth.py:11")
    assert f"nearly repeats {first[:12]}" in added.stderr
    for text, at in [("The hash has no salt", "9-14"), ("Login has no rate limit", "17-19")]:
        added = bob.json("findings", "add", text, "--at", f"src/auth.py:{at}")
        assert added["finding"]["repeats"] is None


def test_a_retry_that_succeeds_leaves_no_open_finding(member, api):
    one, two, three = (member(name, files={"a.py": functions(2)}) for name in ("1", "2", "3"))
    one.run("fullread", "plan", "--jobs")
    for worker, command, status in [(one, "false", 1), (two, "false", 1), (three, "echo Read", 0)]:
        script = f"cat >/dev/null; {command}"
        worker.run("fullread", "run", "--remote", "--retry-failed", "--exec", script, status=status)
        assert len(api.rows("findings", kind="finding", status="open")) == status
    one.run("sync", "--pull")
    assert one.json("findings", "list", "--status", "open", "--author", "1")["findings"] == []


def test_no_version_can_make_pulls_fail_or_freeze_a_status(member, api):
    alice = member("alice")
    found = add(alice, "No salt")
    alice.run("sync")
    absurd = {"status_version": 10**12}
    entry = {"entry_id": "e", "finding_id": found, "action": "resolved"}
    sent = [
        events.finding(found, status="resolved", **absurd),
        events.event("history", entry | absurd),
        events.event("history", entry | {"step": 10**12}),
    ]
    assert len(api.post("/v1/sync", events=sent)["rejected"]) == 3
    api.sync(events.finding(found, status="resolved", status_version=100_000))
    alice.run("sync", "--pull")
    alice.run("findings", "reopen", found)
    alice.run("sync", "--pull")
    assert [row["status"] for row in api.rows("findings")] == ["open"]
