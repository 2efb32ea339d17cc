"""Today's client works against an earlier release's service, and catches up once it is upgraded."""

from tests.support import events
from tests.support.deployment import deployment_at
from tests.support.team import add, agreed, default_of, snapshot_of


def test_what_the_old_service_cannot_take_is_kept_and_sent_after_the_upgrade(
    release, new_checkout, tmp_path
):
    with release.serving(tmp_path / "service") as old:
        api = old.new_repo()
        alice, bob = (
            new_checkout(name, AUWAI_AGENT_ID=name, AUWAI_KNOWLEDGE_TOKEN=api.token)
            for name in ("alice", "bob")
        )
        for checkout in (alice, bob):
            checkout.run("init", "--url", api.url, "--repo-id", api.repo_id)
        found = add(alice, "No salt", "src/auth.py:14")
        alice.run("read", "src/auth.py")
        note_id = alice.json("verify", "-", stdin="It clears (src/auth.py:18).")["note_id"]
        alice.run("notes", "show", note_id, "--session", "other")
        alice.run("verify", "-", "--session", "other", stdin=f"It is so [note {note_id[:8]}].")
        alice.run("findings", "dismiss", found, "--note", "It has one")
        alice.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
        alice.commit()

        assert "too old for 3 events" in alice.run("sync", "--pull").stderr
        again = alice.run("sync", "--pull")
        assert (again.stderr, "0 pending, 0 rejected, 3 held" in again.stdout) == ("", True)
        assert alice.json("doctor")["ok"]
        listed = bob.run("findings", "list")
        assert ("dismissed" in listed.stdout, listed.stderr) == (True, "")
        api.sync(events.finding("absurd", status="resolved", status_version=10**12))
        api.post("/v1/findings/status", finding_id="absurd", status="open")
        assert bob.json("sync", "--pull")["skipped"] == 1

    with deployment_at(tmp_path / "service") as new:
        api = api._replace(url=new.url)
        assert default_of(api) == api.rows("branches")[0]["snapshot"]
        for checkout in (alice, bob):
            checkout.environment["AUWAI_KNOWLEDGE_URL"] = new.url
            synced = checkout.json("sync", "--pull")
            assert [synced[name] for name in ("held", "pending", "rejected", "skipped")] == [0] * 4
        assert {row["status"] for row in api.rows("claims")} == {"verified", "relayed"}
        assert bob.json("notes", "show", note_id)["note"]["author"] == "alice"
        assert bob.json("findings", "show", found)["history"][0]["text"] == "It has one"
        (row,) = api.rows("findings", finding_id=found, snapshot=snapshot_of(alice))
        assert (row["freshness"], row["start_line"], len(bob.findings())) == ("fresh", 15, 2)


def test_an_old_clients_findings_are_judged_and_its_changes_have_a_history(old_member, member, api):
    old, new = old_member("old"), member("new")
    found = add(old, "No salt", "src/auth.py:14")
    old.run("findings", "dismiss", found)
    old.run("sync")
    new.edit("src/auth.py", "    record = ", "    user = user.lower()\n    record = ")
    new.commit()
    new.run("sync", "--pull")
    assert agreed(new, api) == {"No salt": ("fresh", "src/auth.py", 15)}
    (entry,) = new.json("findings", "show", found)["history"]
    assert (entry["action"], entry["principal"]) == ("dismissed", "token")
    new.run("findings", "edit", found, "--text", "No pepper", "--severity", "high")
    new.run("sync")
    old.run("sync", "--resend")
    assert [(row["text"], row["severity"]) for row in api.rows("findings")] == [
        ("No pepper", "high")
    ]
