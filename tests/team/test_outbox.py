"""Whatever goes wrong on the way to the service, nothing recorded is lost or doubled."""

import shutil
import socket

import pytest

from tests.support.checkout import functions
from tests.support.deployment import deployment_at


def outbox(checkout):
    return checkout.sql("SELECT * FROM outbox")


def texts(api):
    return [finding["text"] for finding in api.rows("findings")]


def test_a_bad_event_is_set_aside_and_shown_and_the_good_one_arrives(member, api):
    alice = member("alice")
    for text in ("Bad", "Good"):
        alice.run("findings", "add", text)
    alice.sql("UPDATE findings SET severity = 'dire' WHERE text = 'Bad'")
    assert alice.json("sync").items() >= {"rejected": 1, "pending": 0}.items()
    assert texts(api) == ["Good"]
    assert "severity" in alice.run("sync", "--status").stdout

    alice.sql("UPDATE findings SET severity = 'low'")
    assert alice.json("sync", "--resend")["rejected"] == 0
    assert texts(api) == ["Good", "Bad"]


def test_when_a_reply_is_lost_the_resend_counts_as_duplicates(member, api, proxy):
    alice = member("alice", proxy.url)
    alice.run("findings", "add", "Once")
    proxy.loses_reply = lambda body: "Once" in body
    assert "cannot reach" in alice.error("sync")
    proxy.loses_reply = lambda body: False
    assert alice.json("sync").items() >= {"sent": 0, "duplicates": 1, "pending": 0}.items()
    assert texts(api) == ["Once"]


@pytest.mark.parametrize(
    "canned",
    [
        (200, {"Content-Type": "text/html"}, b"<html>Sign in</html>"),
        (502, {"Content-Type": "text/html"}, b"<html>Bad gateway</html>"),
        (200, {"Content-Type": "application/json"}, b'{"ok": true}'),
        (200, {}, b'{"accepted": 0, "duplicates": 0, "rejected": []}'),
    ],
    ids=["login page", "bad gateway", "other JSON", "short count"],
)
def test_an_answer_that_is_not_the_services_leaves_the_outbox_untouched(member, proxy, canned):
    alice = member("alice", proxy.url)
    alice.run("findings", "add", "Kept")
    before, proxy.canned = outbox(alice), canned
    message = alice.error("sync")
    assert proxy.url in message
    assert "<html>" not in message
    assert outbox(alice) == before


def test_a_wrong_token_or_an_unreachable_service_gives_one_message(member, api):
    alice = member("alice")
    alice.run("findings", "add", "Kept")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{unused.getsockname()[1]}"
        for variables, message in [
            ({"AUWAI_KNOWLEDGE_TOKEN": "wrong"}, "refused the token in $AUWAI_KNOWLEDGE_TOKEN"),
            ({"AUWAI_KNOWLEDGE_TOKEN": ""}, "needs a token"),
            ({"AUWAI_KNOWLEDGE_TOKEN": "a\nb"}, "no token can have"),
            ({"AUWAI_KNOWLEDGE_TOKEN": "one-repo"}, "no access to that repository"),
            ({"AUWAI_KNOWLEDGE_URL": nowhere}, "Connection refused"),
        ]:
            assert message in alice.error("sync", "--pull", env=variables)
    alice.run("sync")
    assert texts(api) == ["Kept"]
    assert "refused the token" in alice.error("sync", env={"AUWAI_KNOWLEDGE_TOKEN": "wrong"})


def test_what_is_over_the_body_limit_is_split_and_only_a_giant_is_set_aside(member, api, tmp_path):
    files = {f"m{n}.py": functions(9, prefix=f"m{n}") for n in range(40)}
    with deployment_at(tmp_path / "small", flags=["--max-body-bytes", "6000"]) as small:
        alice, api = member("alice", small.url, files=files), api._replace(url=small.url)
        for text in ("giant " * 2000, "Small"):
            alice.run("findings", "add", text)
        plan = alice.json("fullread", "plan", "--context-window", 4000, "--share", "--jobs")
        assert [e["code"] for e in alice.json("sync", "--status")["rejected_events"]] == [
            "too_large"
        ]
        assert texts(api) == ["Small"]
        assert len(api.rows("facts", kind="function")) == 360
        assert len(api.rows("jobs")) == len(plan["segments"])
        assert api.get("/v1/coverage")["total_chunks"] == len(alice.chunk_ids())


def test_a_service_that_lost_its_data_is_sent_everything_again(member, api, tmp_path):
    alice = member("alice")
    alice.run("findings", "add", "Kept")
    alice.run("sync", "--pull")
    with deployment_at(tmp_path / "new") as new:
        assert alice.json("sync", env={"AUWAI_KNOWLEDGE_URL": new.url})["pending"] == 0
        assert texts(api._replace(url=new.url)) == ["Kept"]
        assert api._replace(url=new.url).rows("snapshots")


def test_a_service_restored_from_a_backup_is_sent_what_it_missed(member, api, tmp_path):
    alice = member("alice")

    def sync_with(folder):
        with deployment_at(tmp_path / folder) as service:
            alice.run("sync", "--pull", env={"AUWAI_KNOWLEDGE_URL": service.url})
            return texts(api._replace(url=service.url))

    assert sync_with("live") == []
    shutil.copytree(tmp_path / "live", tmp_path / "backup")
    alice.edit("README.md", "Shop", "Store")
    alice.run("findings", "add", "After the backup")
    assert sync_with("live") == ["After the backup"]
    alice.edit("README.md", "Store", "Market")
    assert sync_with("backup") == ["After the backup"]
