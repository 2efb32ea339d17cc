"""A ledger is never behind its team in silence."""

import socket

import pytest

from auwai import Auwai
from tests.support import events
from tests.support.team import add


def age(checkout, minutes):
    for key in ("notes_pulled_at", "notes_pull_failed_at"):
        checkout.sql("UPDATE meta SET value = value - ? WHERE key = ?", minutes * 60_000, key)


@pytest.fixture
def silent_url():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield f"http://127.0.0.1:{listening.getsockname()[1]}"


def test_the_first_command_that_shows_findings_or_notes_pulls(member):
    alice = member("alice")
    add(alice, "No salt", "src/auth.py:14")
    alice.run("facts", "add", "No salt", "--at", "src/auth.py:14")
    alice.run("sync")
    commands = (
        "findings list",
        "report",
        "notes list",
        "recall salt",
        "read src/auth.py:14",
        "facts search salt",
    )
    for number, command in enumerate(commands):
        shown = member(f"new{number}").run(*command.split())
        assert ("No salt" in shown.stdout, shown.stderr) == (True, "")


def test_later_commands_pull_only_once_the_last_pull_is_old(member, api, proxy):
    bob = member("bob", proxy.url)
    assert bob.findings() == []
    api.sync(events.finding("f1"))
    proxy.requests.clear()
    assert (bob.findings(), proxy.requests) == ([], [])
    age(bob, 11)
    assert len(bob.findings()) == 1

    age(bob, 180)
    proxy.canned = 502, {}, b""
    assert "last pulled 3 h ago: " in bob.run("findings", "list").stderr
    proxy.requests.clear()
    assert "last pulled 3 h ago; run `auwai sync --pull`" in bob.run("findings", "list").stderr
    assert proxy.requests == []


def test_a_service_that_does_not_answer_is_given_up_on_and_named(member, silent_url):
    shown = member("bob", silent_url).run("report")
    assert "Open findings: 0" in shown.stdout
    assert f"could not be pulled yet: cannot reach the service at {silent_url}" in shown.stderr


def test_python_is_told_in_its_log(member, monkeypatch, caplog):
    bob = member("bob")
    monkeypatch.setenv("HOME", bob.environment["HOME"])
    monkeypatch.delenv("AUWAI_KNOWLEDGE_TOKEN", raising=False)
    assert Auwai.open(bob.root).findings.list() == []
    assert "could not be pulled" in caplog.text
