import pytest

from tests.agents.agent import Agent, context


def test_recap_restores_what_the_session_did_and_says_what_changed(checkout):
    mine = {"env": {"AUWAI_SESSION_ID": "review", "AUWAI_AGENT_ID": "scout"}}
    assert checkout.json("begin", "Review login", **mine)["session"] == "review"
    checkout.run("read", "src/auth.py", "README.md:1-3", **mine)
    checkout.run("findings", "add", "No salt", "--at", "src/auth.py:14", **mine)
    checkout.run("verify", "-", stdin="It hashes (src/auth.py:14).", **mine)
    checkout.edit("README.md", "Shop", "Store")

    recap = checkout.json("recap", "--session", "review")
    assert [tuple(read.values()) for read in recap["reads"]] == [
        ("README.md", 1, 3, "changed"),
        ("src/auth.py", 1, 27, "fresh"),
    ]
    assert [row["author"] for row in recap["findings"] + recap["claims"]] == ["scout", "scout"]
    text = checkout.run("recap", **mine).stdout
    assert text.startswith(
        "Session review: Review login\nChanged since it was read:\n  README.md: 1-3\n"
    )

    checkout.run("read", "README.md", **mine)
    assert {read["freshness"] for read in checkout.json("recap", **mine)["reads"]} == {"fresh"}


def test_the_flag_beats_the_environment_and_sessions_stay_apart(checkout):
    checkout.run("read", "README.md", "--session", "flag", env={"AUWAI_SESSION_ID": "variable"})
    assert checkout.json("recap", "--session", "flag")["reads"]
    assert checkout.json("recap", "--session", "variable")["reads"] == []
    assert checkout.json("recap")["session"] == "default"


@pytest.mark.parametrize("name", ["../../escape", "..", "会" * 128])
def test_any_session_name_stays_inside_the_sessions_folder(checkout, name):
    checkout.run("begin", "Title", "--session", name)
    assert checkout.json("recap", "--session", name)["title"] == "Title"
    assert len(list((checkout.root / ".auwai/sessions").iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [b"", b"{", b"[]", b'{"title": 3}', b"\xff\xfe\x00", b"[" * 9999],
    ids=lambda data: repr(data[:12]),
)
def test_a_damaged_session_file_counts_as_none(checkout, damage):
    checkout.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    checkout.run("begin", "Review")
    (file,) = (checkout.root / ".auwai/sessions").iterdir()
    for suffix in (".json", ".told"):
        file.with_suffix(suffix).write_bytes(damage)
    assert checkout.json("recap")["title"] is None
    assert "No salt" in context(Agent(checkout, session_id="default").read("src/auth.py"))
    checkout.run("begin", "Again")
    assert checkout.json("recap")["title"] == "Again"
