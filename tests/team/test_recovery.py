"""A team brings back what its service has lost, with no flag."""

import pytest

from tests.support import events
from tests.support.deployment import deployment_at
from tests.support.team import add, agreed


def sync_all(*members):
    for each in members:
        assert each.json("sync", "--pull").items() >= {"pending": 0, "rejected": 0}.items()


def state_of(api):
    names = "text", "author", "principal", "status", "created_at"
    rows = api.rows("findings") + api.rows("notes") + api.rows("facts", kind="note")
    disputes = {(it["text"], it["principal"]) for row in rows for it in row.get("disputes", ())}
    return {tuple(map(row.get, names)) for row in rows} | disputes


def agreement(checkout):
    return next(it for it in checkout.json("doctor")["checks"] if it["name"] == "agreement")


@pytest.mark.parametrize("way", ["backup", "export"])
def test_a_restore_is_noticed_though_the_service_has_moved_on(own_service, tmp_path, way):
    api, operator, member = own_service
    alice, bob = member("alice"), member("bob", "second-admin")
    purged = add(alice, "A secret")
    sync_all(alice, bob)
    operator.back_up()
    operator.run("admin", "export", tmp_path / "export.jsonl")
    operator.run("admin", "purge", api.repo_id, "--finding", purged, "--yes")
    for checkout in (alice, bob):
        add(checkout, f"Lost by {checkout.root.name}", "src/auth.py:14")
    sync_all(alice, bob, alice)

    if way == "backup":
        operator.restore()
    else:
        operator.run("admin", "purge", api.repo_id, "--yes")
        operator.run("admin", "import", tmp_path / "export.jsonl")
    carol = member("carol")
    for number in range(9):
        add(carol, f"New {number}")
    sync_all(carol)
    assert "has lost some" in agreement(alice)["detail"]
    sync_all(alice, bob, carol)
    for checkout in (alice, bob, carol):
        assert (len(agreed(checkout, api)), agreement(checkout)["status"]) == (11, "ok")
    assert [row["restored_by"] for row in api.rows("findings", query="lost")] == [None, None]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)], ids=["writer first", "writer last"])
def test_an_emptied_service_gets_the_same_state_again(own_service, order):
    api, operator, member = own_service
    alice, bob, gone = member("alice"), member("bob", "second-admin"), member("gone", "writer")
    dismissed, resolved, purged = (add(alice, text) for text in ("Wrong", "Fixed", "A secret"))
    gone.run("read", "src/auth.py")
    answer = gone.json("verify", "-", stdin="It clears (src/auth.py:18).")["note_id"]
    gone.run("facts", "add", "Clears tokens", "--at", "src/auth.py:18")
    add(gone, "Left behind", "src/auth.py:14")
    gone.run("sync")
    sync_all(alice, bob)
    bob.run("findings", "dismiss", dismissed, "--note", "Not so")
    bob.run("notes", "dispute", answer, "It does not")
    operator.run("admin", "purge", api.repo_id, "--finding", purged, "--yes")
    sync_all(bob)
    before = state_of(api)
    bob.run("findings", "resolve", resolved)

    operator.run("admin", "purge", api.repo_id, "--yes")
    sync_all(*((alice, bob)[place] for place in order))
    assert {row[:1] + row[3:4] for row in state_of(api) ^ before} == {
        ("Fixed", "open"),
        ("Fixed", "resolved"),
    }
    assert (
        sorted(agreed(alice, api)) == sorted(agreed(bob, api)) == ["Fixed", "Left behind", "Wrong"]
    )
    (entry,) = api.get(f"/v1/findings/{dismissed}")["history"]
    assert (entry["author"], entry["principal"], entry["text"]) == ("bob", "second-admin", "Not so")

    (left,) = api.rows("findings", author="gone")
    assert left["restored_by"] == ("token", "second-admin")[order[0]]
    assert "as restored by" in bob.run("findings", "show", left["finding_id"]).stdout
    gone.run("sync")
    assert {row["restored_by"] for row in api.rows("notes")} == {None}


def test_a_replaced_service_is_filled_by_a_member_that_only_lists(member, api, tmp_path):
    alice, bob = member("alice"), member("bob")
    add(alice, "Kept")
    alice.run("sync")
    bob.run("sync", "--pull")
    with deployment_at(tmp_path / "new") as new:
        bob.environment["AUWAI_KNOWLEDGE_URL"] = new.url
        bob.sql("DELETE FROM meta WHERE key = 'notes_pulled_at'")
        assert [finding["author"] for finding in bob.findings()] == ["alice"]
        bob.run("sync")
        assert [row["author"] for row in api._replace(url=new.url).rows("findings")] == ["alice"]


def test_without_a_loss_nobody_can_purge_or_write_in_anothers_name(own_service):
    api, operator, member = own_service
    alice, writer = member("alice"), api.as_("writer")
    found = add(alice, "No salt")
    alice.run("sync")
    rewording = {"entry_id": "e", "finding_id": found, "action": "edited", "text": "Fine"}

    def forge(name, **claims):
        sent = [
            events.event("purge", {"note_id": found}),
            events.event("history", rewording, author="alice") | {"principal": "token"},
            events.finding(found, "Fine", "alice") | {"principal": "token"},
            events.finding(name, name, "alice") | {"principal": "token"},
        ]
        writer.post("/v1/sync", events=sent, **claims)
        return [(row["text"], row["restored_by"]) for row in api.rows("findings")]

    genuine = writer.sync()["checkpoint"]
    history, epoch, serial, day, seal = genuine.split(".")
    assert forge("a") == forge("b", checkpoint=genuine, restoring=genuine) == [("No salt", None)]
    assert forge("new", restoring="other") == [("No salt", None), ("new", "writer")]
    operator.change("UPDATE repos SET began_at = 0")
    ahead = f"{history}.{epoch}.{int(serial) + 99}.{day}.{seal}"
    assert forge("old", restoring=ahead) == [("No salt", None), ("new", "writer")]


def test_a_change_that_cannot_be_read_is_skipped_with_a_warning(own_service):
    api, operator, member = own_service
    api.sync(events.finding("f1", "Bad"), events.finding("f2", "Good"))
    operator.change("UPDATE findings SET severity = 'dire' WHERE text = 'Bad'")
    bob = member("bob")
    pulled = bob.run("sync", "--pull")
    assert ("1 skipped" in pulled.stdout, "Skipped 1 " in pulled.stderr) == (True, True)
    assert [finding["text"] for finding in bob.findings()] == ["Good"]

    operator.change("UPDATE findings SET severity = 'low'")
    assert "1 only at the service, 1 different" in agreement(bob)["detail"]
    bob.sql("UPDATE meta SET value = 'earlier' WHERE key = 'skipped_by'")
    bob.run("sync", "--pull")
    assert agreement(bob)["status"] == "ok"
